/* What a kernel has written to memories whose contents matter. Only touched pages take memory. */
#ifndef WM_GEN_EXEC_OVERLAY_H
#define WM_GEN_EXEC_OVERLAY_H

#include "gen/ir/program.h"

/* A zeroed overlay is empty. */
typedef struct {
    struct wm_overlay_page *pages;
    struct wm_overlay_page *latest;
    size_t count;
} wm_overlay;

/* An element of a memory. Each thread has its own copy of a local one. */
typedef struct {
    uint32_t number, copy;
    const wm_memory *memory;
    uint64_t offset;
    uint32_t bytes; /* 1 to 8 */
} wm_element;

/* Outside its memory an element reads as zero and ignores writes; front ends check that before. */
uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element);
wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err);
void wm_overlay_clear(wm_overlay *overlay);

#endif
