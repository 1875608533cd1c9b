#include "tests/support/wmt_files.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"
#include "traces/trace.h"
#include "traces/wmt/wmt.h"

#define ADD(vector, type, ...) REQUIRE(WM_PUSH(vector, (type){__VA_ARGS__}), NULL)

wm_launch sample_launch(void)
{
    wm_launch launch = {"scale<float>",
                        "nvcc 12.4",
                        {5, 4, 3},
                        {24, 2, 2},
                        {120, 7, 6},
                        .static_shared = 1024,
                        .dynamic_shared = 512,
                        .registers = 40,
                        .architecture = 90,
                        .stream = UINT64_C(0x7f0000000001)};
    ADD(launch.params, wm_param, .name = "n", .value = 120);
    ADD(launch.params, wm_param, .name = "shift", .value = INT64_MIN);
    ADD(launch.arrays, wm_array, .name = "in", .address = UINT64_C(0x7f0000000000),
        .bytes = 1 << 20);
    ADD(launch.arrays, wm_array, .name = "tile", .bytes = 1024, .space = WM_SPACE_SHARED);
    ADD(launch.locations, wm_location, "scale.cu", "tile[t] = in[i]; /* \xc2\xb5 */", 12);
    ADD(launch.locations, wm_location, "", "", 7);
    ADD(launch.sites, wm_site, "0x0040", 0, 0, WM_SPACE_GLOBAL, WM_OP_LOAD, 4, WM_HINT_READ_ONLY,
        WM_SITE_ASYNC);
    ADD(launch.sites, wm_site, "0x0050", 1, 0, WM_SPACE_SHARED, WM_OP_STORE, 16, 0, 0);
    ADD(launch.sites, wm_site, "", WM_NONE, 1, WM_SPACE_SHARED, WM_OP_BARRIER, 0, 0,
        WM_SITE_ARRIVE_ONLY);
    ADD(launch.sites, wm_site, "sum", WM_NONE, WM_NONE, WM_SPACE_GLOBAL, WM_OP_ATOMIC, 8,
        WM_HINT_NO_ALLOCATE, WM_SITE_NO_RESULT | WM_SITE_MERGES_LANES);
    ADD(launch.runs, wm_run, {1, 2, 3, 4, 5, 6, 7, 65535}, 9, 0, false, 1, 2);
    ADD(launch.runs, wm_run, {3}, 2, WM_MAX_WAIT, true, 0, 1);
    ADD(launch.line_shares, wm_line_share, 1, 3);
    ADD(launch.line_shares, wm_line_share, 0, 65535);
    ADD(launch.line_shares, wm_line_share, WM_NONE, 28);
    ADD(launch.notes, wm_note, WM_NOTE_INCOMPLETE, "the grid covers half of the domain");
    return launch;
}

recording sample_events(void)
{
    const uint64_t in = UINT64_C(0x7f0000000000);
    const wm_shape row = strided_shape(UINT32_MAX, 4);
    const wm_shape edge = strided_shape(0x00ff00f0, 4);
    const wm_shape wide = strided_shape(0x00ff00f0, 16);
    const wm_shape backwards = {WM_SHAPE_LOOSE, 7, {32, 16, 0}};
    const wm_shape scattered = {WM_SHAPE_LOOSE, 0x80000005, {[0] = 4096, [2] = 0, [31] = 800000}};
    const struct {
        uint64_t block;
        uint32_t warp;
        wm_event event;
    } rows[] = {
        {0, 0, {in, &row, 0, 0, 32}},
        {0, 0, {0, &row, 1, 1, 32}},
        {0, 0, {1 + 256 * 64, NULL, 2, WM_NO_RUN, 0}},
        {0, 0, {0, NULL, WM_NONE, 1, 5}},
        {0, 1, {in + 128, &row, 0, 0, 32}},
        {0, 1, {128, &backwards, 1, 1, 5}},
        {0, 1, {1 + 256 * 64, NULL, 2, WM_NO_RUN, 0}},
        {0, 1, {in + 3, &scattered, 3, WM_NO_RUN, 0}},
        {0, 1, {0, NULL, WM_NONE, WM_NO_RUN, 0}},
        {59, 2, {in + 256, &edge, 0, 0, 12}},
        {59, 2, {64, &wide, 1, 1, 5}},
        {59, 2, {in + 64, &row, 0, 0, 32}},
        {59, 2, {in + 1088, &row, 0, 0, 7}},
        {59, 2, {1088, &row, 1, 1, 7}},
    };
    recording record = {0};
    for (size_t i = 0; i < WM_ARRAY_LEN(rows); i++)
        recording_add(&record, rows[i].block, rows[i].warp, rows[i].event);
    /* So many shapes at one site that the later ones are not kept; each is used twice. */
    for (uint32_t i = 0; i < 140; i++) {
        const wm_shape shape = strided_shape(3, 8 * (i / 2));
        recording_add(&record, 59, 2, (wm_event){in, &shape, 3, WM_NO_RUN, 0});
    }
    return record;
}

#define SAME(member) EXPECT_EQUAL("launch", got->member, want->member)
#define SAME_TEXT(member) EXPECT_TEXT(#member, got->member, want->member)
#define ROWS(table) common_count(#table, got->table.count, want->table.count)

static size_t common_count(const char *table, size_t got, size_t want)
{
    EXPECT_EQUAL(table, got, want);
    return WM_MIN(got, want);
}

static void expect_same_code(const wm_launch *got, const wm_launch *want)
{
    for (size_t i = 0; i < ROWS(locations); i++) {
        SAME_TEXT(locations.items[i].file), SAME_TEXT(locations.items[i].text);
        SAME(locations.items[i].line);
    }
    for (size_t i = 0; i < ROWS(sites); i++) {
        SAME_TEXT(sites.items[i].id), SAME(sites.items[i].array), SAME(sites.items[i].location);
        SAME(sites.items[i].space), SAME(sites.items[i].op), SAME(sites.items[i].width);
        SAME(sites.items[i].hint), SAME(sites.items[i].flags);
    }
    for (size_t i = 0; i < ROWS(runs); i++) {
        for (size_t kind = 0; kind < WM_CLASS_COUNT; kind++)
            SAME(runs.items[i].counts[kind]);
        SAME(runs.items[i].chain), SAME(runs.items[i].wait_loads), SAME(runs.items[i].wait_shared);
        SAME(runs.items[i].first_share), SAME(runs.items[i].share_count);
    }
    for (size_t i = 0; i < ROWS(line_shares); i++) {
        SAME(line_shares.items[i].location), SAME(line_shares.items[i].instructions);
    }
}

void expect_same_launch(const wm_launch *got, const wm_launch *want)
{
    SAME_TEXT(name);
    if (want->compiler)
        SAME_TEXT(compiler);
    else
        CU_ASSERT_PTR_NULL(got->compiler);
    CU_ASSERT(wm_dim3_equal(got->grid, want->grid) && wm_dim3_equal(got->block, want->block));
    CU_ASSERT(wm_dim3_equal(got->domain, want->domain));
    SAME(static_shared), SAME(dynamic_shared), SAME(registers), SAME(architecture), SAME(stream);
    for (size_t i = 0; i < ROWS(params); i++) {
        SAME_TEXT(params.items[i].name), SAME(params.items[i].value);
    }
    for (size_t i = 0; i < ROWS(arrays); i++) {
        SAME_TEXT(arrays.items[i].name), SAME(arrays.items[i].space);
        SAME(arrays.items[i].address), SAME(arrays.items[i].bytes);
    }
    for (size_t i = 0; i < ROWS(notes); i++) {
        SAME_TEXT(notes.items[i].text), SAME(notes.items[i].kind);
    }
    expect_same_code(got, want);
}

typedef struct {
    wm_source source;
    wm_kernel **kernels;
    size_t left;
} kernel_list;

static wm_status next_listed(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    (void)err;
    kernel_list *list = (kernel_list *)source;
    *kernel = list->left > 0 ? *list->kernels++ : NULL;
    list->left -= list->left > 0;
    return WM_OK;
}

wm_status wmt_write_kernels(const char *path, wm_kernel **kernels, size_t count, wm_error *err)
{
    kernel_list list = {{.next_kernel = next_listed}, kernels, count};
    wm_output *output = wm_output_open(path, err);
    REQUIRE(output, err);
    return wm_output_close(output, wm_wmt_write(&list.source, output, err), err);
}

static wm_status open_trace(const char *path, wm_source **source, wm_error *err)
{
    wm_input *input = wm_input_open(path, err);
    REQUIRE(input, err);
    return wm_trace_open(input, source, err);
}

wm_source *wmt_open(const char *path)
{
    wm_error err;
    wm_source *source = NULL;
    REQUIRE(!open_trace(path, &source, &err), &err);
    return source;
}

wm_kernel *wmt_next_kernel(wm_source *source)
{
    wm_error err;
    wm_kernel *kernel = NULL;
    REQUIRE(!source->next_kernel(source, &kernel, &err), &err);
    return kernel;
}

static bool request_is_sound(const wm_event *event)
{
    bool has_base = false;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        const uint64_t offset = event->shape->offsets[lane];
        const bool active = event->shape->mask >> lane & 1;
        if (offset > (active ? UINT64_MAX - event->address : 0))
            return false;
        has_base |= active && offset == 0;
    }
    return has_base;
}

static bool event_fits(const wm_launch *launch, const wm_event *event)
{
    if (event->run == WM_NO_RUN ? event->lanes != 0
                                : event->run >= launch->runs.count || event->lanes > WM_WARP_LANES)
        return false;
    if (event->site >= launch->sites.count)
        return event->site == WM_NONE && !event->shape;
    if (launch->sites.items[event->site].op == WM_OP_BARRIER)
        return !event->shape;
    return event->shape && request_is_sound(event);
}

static uint64_t count_sound_events(const wm_kernel *kernel)
{
    recording record = {0};
    wm_error err;
    REQUIRE(!recording_of_kernel(&record, kernel, &err), &err);
    const uint64_t count = record.events.count;
    uint64_t sound = 0;
    for (size_t i = 0; i < count; i++)
        sound += record.events.items[i].block < wm_dim3_volume(kernel->launch.grid) &&
                 event_fits(&kernel->launch, &record.events.items[i].event);
    EXPECT_EQUAL("events that fit their launch", sound, count);
    recording_free(&record);
    return count;
}

wm_status wmt_read_through(const char *path, uint64_t *event_count, wm_error *err)
{
    wm_source *source = NULL;
    *event_count = 0;
    WM_TRY(open_trace(path, &source, err));
    wm_kernel *kernel = NULL;
    wm_status status = WM_OK;
    while ((status = source->next_kernel(source, &kernel, err)) == WM_OK && kernel) {
        *event_count += count_sound_events(kernel);
        kernel->close(kernel);
    }
    source->close(source);
    return status;
}
