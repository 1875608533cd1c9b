#include "traces/record/weigh.h"

#include "traces/wmt/wmt.h"

/* The writer closes what it has written, so it gets this in place of the real kernel. */
typedef struct {
    wm_kernel kernel;
    const wm_kernel *real;
} stand_in;

static uint64_t next_block(const wm_kernel *kernel, uint64_t from)
{
    const wm_kernel *real = ((const stand_in *)kernel)->real;
    return real->next_block(real, from);
}

static wm_status open_reader(const wm_kernel *kernel, wm_reader **reader, wm_error *err)
{
    const wm_kernel *real = ((const stand_in *)kernel)->real;
    return real->open_reader(real, reader, err);
}

static void leave_open(wm_kernel *kernel)
{
    (void)kernel;
}

wm_status wm_weigh_kernel(const wm_kernel *kernel, uint64_t *bytes, wm_error *err)
{
    stand_in borrowed = {{kernel->launch, next_block, open_reader, leave_open, NULL}, kernel};
    wm_source *source = NULL;
    wm_output *nowhere = wm_output_open("/dev/null", err);
    if (!nowhere)
        return err->status;
    wm_status status = wm_source_of_kernel(&borrowed.kernel, &source, err);
    if (status == WM_OK) {
        status = wm_wmt_write(source, nowhere, err);
        source->close(source);
    }
    *bytes = wm_output_length(nowhere);
    return wm_output_close(nowhere, status, err);
}
