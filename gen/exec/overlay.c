#include "gen/exec/overlay.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { PAGE_BYTES = 256, LIMIT_MIB = 1024, PAGE_LIMIT = LIMIT_MIB * ((1 << 20) / PAGE_BYTES) };

typedef struct {
    uint64_t owner; /* the array and its copy */
    uint64_t number;
} page_key;

struct wm_overlay_page {
    page_key key;
    UT_hash_handle hh;
    uint8_t bytes[PAGE_BYTES];
};

static page_key key_of(const wm_element *element, uint64_t offset)
{
    return (page_key){(uint64_t)element->array << 32 | element->copy, offset / PAGE_BYTES};
}

static uint32_t hash_of(page_key key)
{
    return (uint32_t)(wm_hash_add(wm_hash_add(0, key.owner), key.number) >> 32);
}

static bool inside(const wm_element *element)
{
    return element->offset < element->array_bytes &&
           element->bytes <= element->array_bytes - element->offset;
}

static uint64_t original(const wm_element *element, uint64_t offset, uint32_t bytes)
{
    return element->contents->read
               ? element->contents->read(element->contents->context, offset, bytes)
               : 0;
}

static struct wm_overlay_page *find(wm_overlay *overlay, page_key key)
{
    struct wm_overlay_page *page = overlay->latest;
    if (page && page->key.owner == key.owner && page->key.number == key.number)
        return page;
    HASH_FIND_BYHASHVALUE(hh, overlay->pages, &key, sizeof key, hash_of(key), page);
    return overlay->latest = page;
}

static wm_status add_page(wm_overlay *overlay, const wm_element *element, page_key key,
                          wm_error *err)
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
    const uint64_t start = key.number * PAGE_BYTES;
    const uint64_t length = WM_MIN(element->array_bytes - start, PAGE_BYTES);
    for (uint64_t at = 0; element->contents->read && at < length; at += sizeof(uint64_t)) {
        const uint32_t bytes = (uint32_t)WM_MIN(length - at, sizeof(uint64_t));
        const uint64_t word = original(element, start + at, bytes);
        for (uint32_t i = 0; i < bytes; i++)
            page->bytes[at + i] = (uint8_t)(word >> 8 * i);
    }
    HASH_ADD_BYHASHVALUE(hh, overlay->pages, key, sizeof key, hash_of(key), page);
    if (!WM_HASH_ADDED(page)) {
        free(page);
        return wm_fail_memory(err);
    }
    overlay->latest = page;
    overlay->count++;
    return WM_OK;
}

uint64_t wm_overlay_read(wm_overlay *overlay, const wm_element *element)
{
    if (!inside(element))
        return 0;

    uint64_t value = 0;
    for (uint32_t i = 0; i < element->bytes; i++) {
        const uint64_t offset = element->offset + i;
        const struct wm_overlay_page *page = find(overlay, key_of(element, offset));
        value |= (page ? page->bytes[offset % PAGE_BYTES] : original(element, offset, 1) & 0xff)
                 << 8 * i;
    }
    return value;
}

wm_status wm_overlay_write(wm_overlay *overlay, const wm_element *element, uint64_t value,
                           wm_error *err)
{
    for (uint32_t i = 0; inside(element) && i < element->bytes; i++) {
        const uint64_t offset = element->offset + i;
        if (!find(overlay, key_of(element, offset)))
            WM_TRY(add_page(overlay, element, key_of(element, offset), err));
        overlay->latest->bytes[offset % PAGE_BYTES] = (uint8_t)(value >> 8 * i);
    }
    return WM_OK;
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
