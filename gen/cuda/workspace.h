/* A temporary folder in which a compiler runs. */
#ifndef WM_GEN_CUDA_WORKSPACE_H
#define WM_GEN_CUDA_WORKSPACE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/interrupts.h"
#include "base/text.h"

typedef struct {
    const char *path;  /* absolute, and free of anything that a shell would read */
    sigset_t held;     /* signals that wait until the folder is gone, rather than leave it behind */
    bool lacks_memory; /* wm_workspace_absolute has failed */
    wm_arena arena;    /* for whatever lasts as long as the folder */
} wm_workspace;

/* Close it on the same thread, also after a failure. */
wm_status wm_workspace_open(wm_workspace *space, wm_error *err);
void wm_workspace_close(wm_workspace *space);

/* `name` is inside the folder. Folders on its way are made. */
wm_status wm_workspace_write(wm_workspace *space, const char *name, wm_span text, wm_error *err);
wm_status wm_workspace_link(wm_workspace *space, const char *name, const char *target,
                            wm_error *err);
wm_status wm_workspace_read(wm_workspace *space, const char *name, wm_buffer *text, wm_error *err);

/* `path` as it must be spelled from inside the folder. NULL if memory runs out. */
const char *wm_workspace_absolute(wm_workspace *space, const char *path);

#endif
