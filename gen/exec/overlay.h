/* What a kernel has written to memories whose contents matter. Only touched pages take memory. */
#ifndef WM_GEN_EXEC_OVERLAY_H
#define WM_GEN_EXEC_OVERLAY_H

#include "base/hash.h"
#include "gen/ir/program.h"

enum { WM_OVERLAY_WORD_BYTES = 8, WM_OVERLAY_PAGE_WORDS = 32, WM_OVERLAY_FOLDER_PAGES = 64 };

typedef struct {
    uint32_t written; /* a mask of the words */
    uint64_t words[WM_OVERLAY_PAGE_WORDS];
} wm_overlay_page;

typedef struct {
    uint64_t owner; /* the memory, and for a local one the warp */
    uint64_t number;
} wm_overlay_key;

/* Neighbouring pages, so that the table stays small and most lookups need none. */
typedef struct {
    wm_overlay_key key;
    UT_hash_handle hh;
    wm_overlay_page *pages[WM_OVERLAY_FOLDER_PAGES];
} wm_overlay_folder;

/* A zeroed overlay is empty. */
typedef struct {
    wm_overlay_folder *folders, *latest;
    size_t page_count;
} wm_overlay;

/* An element of a memory. Each thread has its own copy of a local one. */
typedef struct {
    uint32_t number, copy;
    const wm_memory *memory;
    uint64_t offset;
    uint32_t bytes; /* 1 to 8 */
} wm_element;

/* One aligned word of a memory. */
typedef struct {
    wm_overlay_key key;
    uint32_t page, index;
} wm_overlay_place;

/* A page of a local memory has one word of each lane, since a warp's lanes go to it together. */
static inline wm_overlay_place wm_overlay_place_of(const wm_element *element, uint64_t word)
{
    const bool is_local = element->memory->space == WM_SPACE_LOCAL;
    const uint64_t owner = (uint64_t)element->number << 32 | element->copy / WM_OVERLAY_PAGE_WORDS;
    const uint64_t page = is_local ? word : word / WM_OVERLAY_PAGE_WORDS;
    return (wm_overlay_place){{owner, page / WM_OVERLAY_FOLDER_PAGES},
                              page % WM_OVERLAY_FOLDER_PAGES,
                              (is_local ? element->copy : word) % WM_OVERLAY_PAGE_WORDS};
}

static inline bool wm_overlay_is_at(const wm_overlay *overlay, wm_overlay_key key)
{
    const wm_overlay_folder *folder = overlay->latest;
    return folder && folder->key.owner == key.owner && folder->key.number == key.number;
}

static inline bool wm_element_is_inside(const wm_element *element)
{
    return element->offset < element->memory->bytes &&
           element->bytes <= element->memory->bytes - element->offset;
}

static inline bool wm_element_straddles_words(const wm_element *element)
{
    return element->offset % WM_OVERLAY_WORD_BYTES + element->bytes > WM_OVERLAY_WORD_BYTES;
}

/* The quick way: the word that has all of the element, if it was written before and is near the
 * latest that was touched. Otherwise NULL. */
static inline uint64_t *wm_overlay_at_hand(const wm_overlay *overlay, const wm_element *element)
{
    const wm_overlay_place place =
        wm_overlay_place_of(element, element->offset / WM_OVERLAY_WORD_BYTES);
    if (!wm_overlay_is_at(overlay, place.key) || !wm_element_is_inside(element) ||
        wm_element_straddles_words(element))
        return NULL;
    wm_overlay_page *page = overlay->latest->pages[place.page];
    return page && page->written >> place.index & 1 ? &page->words[place.index] : NULL;
}

/* Outside its memory an element reads as zero and ignores writes; front ends check that before. */
uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element);
wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err);
void wm_overlay_clear(wm_overlay *overlay);

#endif
