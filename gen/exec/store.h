/* What a kernel has written to arrays whose contents matter. Only touched pages take memory. */
#ifndef WM_GEN_EXEC_STORE_H
#define WM_GEN_EXEC_STORE_H

#include "gen/ir/program.h"

/* A zeroed store is empty. */
typedef struct {
    struct wm_store_page *pages;
    struct wm_store_page *latest;
    size_t count;
} wm_store;

/* An element of an array. Each thread has its own copy of a local array. */
typedef struct {
    uint32_t array, copy;
    const wm_contents *contents;
    uint64_t array_bytes;
    uint64_t offset;
    uint32_t bytes; /* 1 to 8 */
} wm_cell;

/* Outside its array, a cell reads as zero and ignores writes; front ends check for that before. */
uint64_t wm_store_read(wm_store *store, const wm_cell *cell); /* NULL for an unwritten array */
wm_status wm_store_write(wm_store *store, const wm_cell *cell, uint64_t value, wm_error *err);
void wm_store_clear(wm_store *store);

#endif
