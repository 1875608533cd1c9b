/* Events kept in a plain array: the reference for whatever stores events and gives them back. */
#ifndef WM_TESTS_RECORDING_H
#define WM_TESTS_RECORDING_H

#include "traces/walk.h"

typedef struct {
    uint64_t block;
    uint32_t warp;
    size_t order; /* in which it was added */
    wm_event event;
} recorded_event;

/* A zeroed one is empty. */
typedef struct {
    WM_VECTOR(recorded_event) events;
    wm_arena shapes;
} recording;

/* Copies the event and its shape. */
void recording_add(recording *record, uint64_t block, uint32_t warp, wm_event event);
/* A wm_visit_fn that adds the events to a recording. */
wm_visit_fn record_batch;
/* Walks a kernel. It asserts nothing unless memory runs out, so threads may call it. */
wm_status recording_of_kernel(recording *record, const wm_kernel *kernel, wm_error *err);
/* Pushes the events one by one through a spool, which takes over *launch. */
wm_kernel *recording_spool(const recording *record, wm_launch *launch, size_t memory);

/* Sorts both by block and warp, and expects every warp to have the same events in each. */
void expect_same_events(const char *label, recording *got, recording *want);
void expect_kernel_events(const char *label, const wm_kernel *kernel, recording *want);
/* Leaves only the requests and barriers. */
void recording_drop_runs(recording *record);
void recording_free(recording *record);

/* A loose shape whose active lanes are `stride` bytes times their distance apart. */
wm_shape strided_shape(uint32_t mask, uint64_t stride);
/* A loose shape with random lanes, at random offsets of up to `bits` bits. */
wm_shape random_shape(uint64_t *seed, uint32_t bits);

#endif
