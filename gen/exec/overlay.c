#include "gen/exec/overlay.h"

#include <stdlib.h>

#include "base/hash.h"

enum { WORD_BYTES = 8, PAGE_WORDS = 32, LIMIT_MIB = 1024 };
enum { PAGE_LIMIT = LIMIT_MIB * ((1 << 20) / (PAGE_WORDS * WORD_BYTES)) };

typedef struct {
    uint64_t owner; /* the memory, and for a local one the warp */
    uint64_t number;
} page_key;

struct wm_overlay_page {
    page_key key;
    UT_hash_handle hh;
    uint32_t written; /* a mask of the words */
    uint64_t words[PAGE_WORDS];
};

/* One aligned word of a memory. */
typedef struct {
    page_key key;
    uint32_t index;
} word_place;

/* A page of a local memory has one word of each lane, since a warp's lanes go to it together. */
static word_place place_of(const wm_element *element, uint64_t word)
{
    const uint64_t owner = (uint64_t)element->number << 32;
    if (element->memory->space == WM_SPACE_LOCAL)
        return (word_place){{owner | element->copy / PAGE_WORDS, word}, element->copy % PAGE_WORDS};
    return (word_place){{owner, word / PAGE_WORDS}, word % PAGE_WORDS};
}

static uint32_t hash_of(page_key key)
{
    return (uint32_t)(wm_hash_add(wm_hash_add(0, key.owner), key.number) >> 32);
}

static bool inside(const wm_element *element)
{
    return element->offset < element->memory->bytes &&
           element->bytes <= element->memory->bytes - element->offset;
}

static struct wm_overlay_page *find(wm_overlay *overlay, page_key key)
{
    struct wm_overlay_page *page = overlay->latest;
    if (page && page->key.owner == key.owner && page->key.number == key.number)
        return page;
    HASH_FIND_BYHASHVALUE(hh, overlay->pages, &key, sizeof key, hash_of(key), page);
    return overlay->latest = page;
}

static uint64_t read_word(wm_overlay *overlay, const wm_element *element, uint64_t word)
{
    const word_place place = place_of(element, word);
    const struct wm_overlay_page *page = find(overlay, place.key);
    if (page && page->written >> place.index & 1)
        return page->words[place.index];
    const wm_contents *contents = &element->memory->contents;
    const uint64_t offset = word * WORD_BYTES;
    const uint32_t bytes = (uint32_t)WM_MIN(element->memory->bytes - offset, WORD_BYTES);
    return contents->read ? contents->read(contents->context, offset, bytes) : 0;
}

static wm_status add_page(wm_overlay *overlay, page_key key, wm_error *err)
{
    if (overlay->count == PAGE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT,
                       "the kernel writes more than %d MiB that its addresses or branches depend "
                       "on; use a smaller size",
                       LIMIT_MIB);
    struct wm_overlay_page *page = calloc(1, sizeof *page);
    if (!page)
        return wm_fail_memory(err);
    page->key = key;
    HASH_ADD_BYHASHVALUE(hh, overlay->pages, key, sizeof key, hash_of(key), page);
    if (!WM_HASH_ADDED(page)) {
        free(page);
        return wm_fail_memory(err);
    }
    overlay->latest = page;
    overlay->count++;
    return WM_OK;
}

/* Replaces the bits of `mask`. */
static wm_status write_word(wm_overlay *overlay, const wm_element *element, uint64_t word,
                            uint64_t value, uint64_t mask, wm_error *err)
{
    const word_place place = place_of(element, word);
    const uint64_t old = read_word(overlay, element, word);
    if (!overlay->latest)
        WM_TRY(add_page(overlay, place.key, err));
    overlay->latest->words[place.index] = (old & ~mask) | (value & mask);
    overlay->latest->written |= 1U << place.index;
    return WM_OK;
}

static bool straddles_words(const wm_element *element)
{
    return element->offset % WORD_BYTES + element->bytes > WORD_BYTES;
}

uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element)
{
    if (!inside(element))
        return 0;
    const uint64_t word = element->offset / WORD_BYTES;
    const uint64_t shift = 8 * (element->offset % WORD_BYTES);
    uint64_t value = read_word(overlay, element, word) >> shift;
    if (shift && straddles_words(element))
        value |= read_word(overlay, element, word + 1) << (64 - shift);
    return value & wm_low_bits(8 * element->bytes);
}

wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err)
{
    if (!inside(element))
        return WM_OK;
    const uint64_t word = element->offset / WORD_BYTES;
    const uint64_t shift = 8 * (element->offset % WORD_BYTES);
    const uint64_t mask = wm_low_bits(8 * element->bytes);
    WM_TRY(write_word(overlay, element, word, value << shift, mask << shift, err));
    if (!shift || !straddles_words(element))
        return WM_OK;
    return write_word(overlay, element, word + 1, value >> (64 - shift), mask >> (64 - shift), err);
}

void wm_overlay_clear(wm_overlay *overlay)
{
    struct wm_overlay_page *page = overlay->pages;
    HASH_CLEAR(hh, overlay->pages);
    while (page) {
        struct wm_overlay_page *next = page->hh.next;
        free(page);
        page = next;
    }
    *overlay = (wm_overlay){0};
}
