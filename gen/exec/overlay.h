/* What a kernel has written to arrays whose contents matter. Only touched pages take memory. */
#ifndef WM_GEN_EXEC_OVERLAY_H
#define WM_GEN_EXEC_OVERLAY_H

#include "gen/ir/program.h"

/* A zeroed overlay is empty. */
typedef struct {
    struct wm_overlay_page *pages;
    struct wm_overlay_page *latest;
    size_t count;
} wm_overlay;

/* An element of an array. Each thread has its own copy of a local array. */
typedef struct {
    uint32_t array, copy;
    const wm_contents *contents;
    uint64_t array_bytes;
    uint64_t offset;
    uint32_t bytes; /* 1 to 8 */
} wm_element;

/* Outside its array, an element reads as zero and ignores writes; front ends check for that before.
 */
uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element);
wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err);
void wm_overlay_clear(wm_overlay *overlay);

#endif
