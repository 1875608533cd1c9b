#include "traces/source.h"

#include <stdlib.h>

typedef struct {
    wm_source source;
    wm_kernel *kernel; /* NULL once it has been handed over */
} single_source;

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    (void)err;
    single_source *single = (single_source *)source;
    *kernel = single->kernel;
    single->kernel = NULL;
    return WM_OK;
}

static void close_source(wm_source *source)
{
    single_source *single = (single_source *)source;
    if (single->kernel)
        single->kernel->close(single->kernel);
    free(single);
}

wm_status wm_source_of_kernel(wm_kernel *kernel, wm_source **source, wm_error *err)
{
    single_source *single = malloc(sizeof *single);
    if (!single) {
        kernel->close(kernel);
        return wm_fail_memory(err);
    }
    *single = (single_source){{next_kernel, close_source}, kernel};
    *source = &single->source;
    return WM_OK;
}
