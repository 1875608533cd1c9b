#include "gen/exec/kernel.h"

#include <stdlib.h>

#include "gen/exec/executor.h"
#include "traces/spool.h"
#include "traces/walk.h"

static uint64_t next_block(const wm_kernel *kernel, uint64_t from)
{
    return from < wm_dim3_volume(kernel->launch.grid) ? from : WM_NO_BLOCK;
}

static void close_kernel(wm_kernel *kernel)
{
    wm_program_kernel *self = (wm_program_kernel *)kernel;
    wm_launch_free(&kernel->launch);
    wm_program_free(&self->program);
    wm_plan_free(&self->plan);
    free(self);
}

static void close_view(wm_kernel *kernel)
{
    free(kernel);
}

static wm_status exchange_xy(const wm_kernel *kernel, wm_kernel **exchanged, wm_error *err)
{
    wm_program_kernel *view = malloc(sizeof *view);
    if (!view)
        return wm_fail_memory(err);
    *view = *(const wm_program_kernel *)kernel;
    view->is_exchanged = !view->is_exchanged;
    view->kernel.close = close_view;
    wm_launch_exchange_xy(&view->kernel.launch);
    *exchanged = &view->kernel;
    return WM_OK;
}

static wm_status spool_events(void *spool, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    return wm_spool_push(spool, block, warp, events, count, err);
}

/* Runs the kernel once, block after block, and gives the recording in its place. */
static wm_status record(wm_kernel *live, wm_kernel **recorded, wm_error *err)
{
    wm_spool *spool = wm_spool_new(WM_SPOOL_MEMORY, err);
    if (!spool)
        return err->status;
    if (wm_kernel_walk(live, spool_events, spool, err) != WM_OK) {
        wm_spool_free(spool);
        return err->status;
    }
    return wm_spool_finish(spool, &live->launch, recorded, err);
}

wm_status wm_kernel_from_program(wm_program *program, uint64_t max_instructions, wm_kernel **kernel,
                                 wm_error *err)
{
    wm_program_kernel *self = calloc(1, sizeof *self);
    if (!self) {
        wm_program_free(program);
        return wm_fail_memory(err);
    }
    wm_status status = wm_launch_check_size(program->launch.grid, program->launch.block, err);
    if (status == WM_OK)
        status = wm_plan_make(program, &self->plan, err);
    self->kernel =
        (wm_kernel){program->launch, next_block, wm_executor_open, close_kernel, exchange_xy};
    self->program = *program;
    self->program.launch = (wm_launch){0};
    self->max_instructions = max_instructions ? max_instructions : WM_DEFAULT_MAX_INSTRUCTIONS;
    *program = (wm_program){0};
    if (status == WM_OK && !self->plan.in_order) {
        *kernel = &self->kernel;
        return WM_OK;
    }
    if (status == WM_OK)
        status = record(&self->kernel, kernel, err);
    close_kernel(&self->kernel);
    return status;
}
