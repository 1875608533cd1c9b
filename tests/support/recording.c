#include "tests/support/recording.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"
#include "traces/spool.h"

void recording_add(recording *record, uint64_t block, uint32_t warp, wm_event event)
{
    if (event.shape) {
        event.shape = wm_arena_copy(&record->shapes, event.shape, 1, sizeof *event.shape);
        REQUIRE(event.shape, NULL);
    }
    const recorded_event added = {block, warp, record->events.count, event};
    REQUIRE(WM_PUSH(record->events, added), NULL);
}

wm_status record_batch(void *record, uint64_t block, uint32_t warp, const wm_event *events,
                       uint32_t count, wm_error *err)
{
    (void)err;
    for (uint32_t i = 0; i < count; i++)
        recording_add(record, block, warp, events[i]);
    return WM_OK;
}

wm_status recording_of_kernel(recording *record, const wm_kernel *kernel, wm_error *err)
{
    return wm_kernel_walk(kernel, record_batch, record, err);
}

wm_kernel *recording_spool(const recording *record, wm_launch *launch, size_t memory)
{
    wm_error err;
    wm_spool *spool = wm_spool_new(memory, &err);
    REQUIRE(spool, &err);
    for (size_t i = 0; i < record->events.count; i++) {
        const recorded_event *next = &record->events.items[i];
        REQUIRE(!wm_spool_push(spool, next->block, next->warp, &next->event, 1, &err), &err);
    }
    wm_kernel *kernel = NULL;
    REQUIRE(!wm_spool_finish(spool, launch, &kernel, &err), &err);
    return kernel;
}

static int compare_places(const void *left, const void *right)
{
    const recorded_event *a = left;
    const recorded_event *b = right;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    if (a->warp != b->warp)
        return a->warp < b->warp ? -1 : 1;
    return WM_COMPARE(a->order, b->order);
}

static void sort_by_warp(recording *record)
{
    if (record->events.count > 0)
        qsort(record->events.items, record->events.count, sizeof(recorded_event), compare_places);
}

static bool same_shape(const wm_shape *a, const wm_shape *b)
{
    if (!a || !b)
        return a == b;
    return a->mask == b->mask && memcmp(a->offsets, b->offsets, sizeof a->offsets) == 0;
}

static bool same_event(const recorded_event *a, const recorded_event *b)
{
    return a->block == b->block && a->warp == b->warp && a->event.address == b->event.address &&
           a->event.site == b->event.site && a->event.run == b->event.run &&
           a->event.lanes == b->event.lanes && same_shape(a->event.shape, b->event.shape);
}

void expect_same_events(const char *label, recording *got, recording *want)
{
    sort_by_warp(got);
    sort_by_warp(want);
    size_t alike = 0;
    while (alike < WM_MIN(got->events.count, want->events.count) &&
           same_event(&got->events.items[alike], &want->events.items[alike]))
        alike++;
    EXPECT_EQUAL(label, got->events.count, want->events.count);
    EXPECT_EQUAL(label, alike, want->events.count);
}

void expect_kernel_events(const char *label, const wm_kernel *kernel, recording *want)
{
    recording got = {0};
    wm_error err;
    REQUIRE(!recording_of_kernel(&got, kernel, &err), &err);
    expect_same_events(label, &got, want);
    recording_free(&got);
}

void recording_free(recording *record)
{
    free(record->events.items);
    wm_arena_free(&record->shapes);
    *record = (recording){0};
}

wm_shape strided_shape(uint32_t mask, uint64_t stride)
{
    uint64_t addresses[WM_WARP_LANES];
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        addresses[lane] = lane * stride;
    wm_shape shape;
    wm_shape_from_addresses(&shape, mask, addresses);
    return shape;
}

wm_shape random_shape(uint64_t *seed, uint32_t bits)
{
    uint64_t addresses[WM_WARP_LANES];
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        addresses[lane] = random_next(seed) & wm_low_bits(bits);
    const uint32_t mask = random_below(seed, 2) ? (uint32_t)random_next(seed) : 0;
    wm_shape shape;
    wm_shape_from_addresses(&shape, mask ? mask : UINT32_MAX, addresses);
    return shape;
}

void recording_drop_runs(recording *record)
{
    size_t kept = 0;
    for (size_t i = 0; i < record->events.count; i++) {
        recorded_event event = record->events.items[i];
        event.event.run = WM_NO_RUN;
        event.event.lanes = 0;
        if (event.event.site != WM_NONE)
            record->events.items[kept++] = event;
    }
    record->events.count = kept;
}
