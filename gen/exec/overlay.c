#include "gen/exec/overlay.h"

#include <stdlib.h>

enum { WORD_BYTES = WM_OVERLAY_WORD_BYTES, LIMIT_MIB = 1024 };
enum { PAGE_LIMIT = LIMIT_MIB * ((1 << 20) / (WM_OVERLAY_PAGE_WORDS * WORD_BYTES)) };
/* With the pages' limit alone, scattered writes could take three times as much memory. */
enum { FOLDER_LIMIT = PAGE_LIMIT / 4 };

static uint32_t hash_of(wm_overlay_key key)
{
    return (uint32_t)(wm_hash_add(wm_hash_add(0, key.owner), key.number) >> 32);
}

/* Leaves `latest` at the place's folder, or NULL. */
static wm_overlay_page *find(wm_overlay *overlay, const wm_overlay_place *place)
{
    if (!wm_overlay_is_at(overlay, place->key))
        HASH_FIND_BYHASHVALUE(hh, overlay->folders, &place->key, sizeof place->key,
                              hash_of(place->key), overlay->latest);
    return overlay->latest ? overlay->latest->pages[place->page] : NULL;
}

static uint64_t read_word(wm_overlay *overlay, const wm_element *element, uint64_t word)
{
    const wm_overlay_place place = wm_overlay_place_of(element, word);
    const wm_overlay_page *page = find(overlay, &place);
    if (page && page->written >> place.index & 1)
        return page->words[place.index];
    const wm_contents *contents = &element->memory->contents;
    const uint64_t offset = word * WORD_BYTES;
    const uint32_t bytes = (uint32_t)WM_MIN(element->memory->bytes - offset, WORD_BYTES);
    return contents->read ? contents->read(contents->context, offset, bytes) : 0;
}

static wm_overlay_folder *add_folder(wm_overlay *overlay, wm_overlay_key key)
{
    wm_overlay_folder *folder = calloc(1, sizeof *folder);
    if (!folder)
        return NULL;
    folder->key = key;
    HASH_ADD_BYHASHVALUE(hh, overlay->folders, key, sizeof key, hash_of(key), folder);
    if (WM_HASH_ADDED(folder))
        return folder;
    free(folder);
    return NULL;
}

/* After `find` has missed. */
static wm_status add_page(wm_overlay *overlay, const wm_overlay_place *place, wm_error *err)
{
    if (overlay->page_count == PAGE_LIMIT || HASH_COUNT(overlay->folders) == FOLDER_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT,
                       "the kernel writes more than %d MiB that its addresses or branches depend "
                       "on; use a smaller size",
                       LIMIT_MIB);
    if (!overlay->latest)
        overlay->latest = add_folder(overlay, place->key);
    wm_overlay_page *page = overlay->latest ? calloc(1, sizeof *page) : NULL;
    if (!page)
        return wm_fail_memory(err);
    overlay->latest->pages[place->page] = page;
    overlay->page_count++;
    return WM_OK;
}

/* Replaces the bits of `mask`. */
static wm_status write_word(wm_overlay *overlay, const wm_element *element, uint64_t word,
                            uint64_t value, uint64_t mask, wm_error *err)
{
    const wm_overlay_place place = wm_overlay_place_of(element, word);
    const uint64_t old = read_word(overlay, element, word);
    if (!find(overlay, &place))
        WM_TRY(add_page(overlay, &place, err));
    wm_overlay_page *page = overlay->latest->pages[place.page];
    page->words[place.index] = (old & ~mask) | (value & mask);
    page->written |= 1U << place.index;
    return WM_OK;
}

uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element)
{
    if (!wm_element_is_inside(element))
        return 0;
    const uint64_t word = element->offset / WORD_BYTES;
    const uint64_t shift = 8 * (element->offset % WORD_BYTES);
    uint64_t value = read_word(overlay, element, word) >> shift;
    if (shift && wm_element_straddles_words(element))
        value |= read_word(overlay, element, word + 1) << (64 - shift);
    return value & wm_low_bits(8 * element->bytes);
}

wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err)
{
    if (!wm_element_is_inside(element))
        return WM_OK;
    const uint64_t word = element->offset / WORD_BYTES;
    const uint64_t shift = 8 * (element->offset % WORD_BYTES);
    const uint64_t mask = wm_low_bits(8 * element->bytes);
    WM_TRY(write_word(overlay, element, word, value << shift, mask << shift, err));
    if (!shift || !wm_element_straddles_words(element))
        return WM_OK;
    return write_word(overlay, element, word + 1, value >> (64 - shift), mask >> (64 - shift), err);
}

void wm_overlay_clear(wm_overlay *overlay)
{
    wm_overlay_folder *folder = overlay->folders;
    HASH_CLEAR(hh, overlay->folders);
    while (folder) {
        wm_overlay_folder *next = folder->hh.next;
        for (uint32_t i = 0; i < WM_OVERLAY_FOLDER_PAGES; i++)
            free(folder->pages[i]);
        free(folder);
        folder = next;
    }
    *overlay = (wm_overlay){0};
}
