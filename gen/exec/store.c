#include "gen/exec/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { PAGE_BYTES = 256, LIMIT_MIB = 1024, PAGE_LIMIT = LIMIT_MIB * ((1 << 20) / PAGE_BYTES) };

typedef struct {
    uint64_t owner; /* the array and its copy */
    uint64_t number;
} page_key;

struct wm_store_page {
    page_key key;
    UT_hash_handle hh;
    uint8_t bytes[PAGE_BYTES];
};

static page_key key_of(const wm_cell *cell, uint64_t offset)
{
    return (page_key){(uint64_t)cell->array << 32 | cell->copy, offset / PAGE_BYTES};
}

static uint32_t hash_of(page_key key)
{
    return (uint32_t)(wm_hash_add(wm_hash_add(0, key.owner), key.number) >> 32);
}

static bool inside(const wm_cell *cell)
{
    return cell->offset < cell->array_bytes && cell->bytes <= cell->array_bytes - cell->offset;
}

static uint64_t original(const wm_cell *cell, uint64_t offset, uint32_t bytes)
{
    return cell->contents->read ? cell->contents->read(cell->contents->context, offset, bytes) : 0;
}

static struct wm_store_page *find(wm_store *store, page_key key)
{
    struct wm_store_page *page = store->latest;
    if (page && page->key.owner == key.owner && page->key.number == key.number)
        return page;
    HASH_FIND_BYHASHVALUE(hh, store->pages, &key, sizeof key, hash_of(key), page);
    return store->latest = page;
}

static wm_status add_page(wm_store *store, const wm_cell *cell, page_key key, wm_error *err)
{
    if (store->count == PAGE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT,
                       "the kernel writes more than %d MiB that its addresses or branches depend "
                       "on; use a smaller size",
                       LIMIT_MIB);
    struct wm_store_page *page = calloc(1, sizeof *page);
    if (!page)
        return wm_fail_memory(err);
    page->key = key;
    const uint64_t start = key.number * PAGE_BYTES;
    const uint64_t length = WM_MIN(cell->array_bytes - start, PAGE_BYTES);
    for (uint64_t at = 0; cell->contents->read && at < length; at += sizeof(uint64_t)) {
        const uint32_t bytes = (uint32_t)WM_MIN(length - at, sizeof(uint64_t));
        const uint64_t word = original(cell, start + at, bytes);
        for (uint32_t i = 0; i < bytes; i++)
            page->bytes[at + i] = (uint8_t)(word >> 8 * i);
    }
    HASH_ADD_BYHASHVALUE(hh, store->pages, key, sizeof key, hash_of(key), page);
    if (!WM_HASH_ADDED(page)) {
        free(page);
        return wm_fail_memory(err);
    }
    store->latest = page;
    store->count++;
    return WM_OK;
}

uint64_t wm_store_read(wm_store *store, const wm_cell *cell)
{
    if (!inside(cell))
        return 0;
    if (!store)
        return original(cell, cell->offset, cell->bytes);
    uint64_t value = 0;
    for (uint32_t i = 0; i < cell->bytes; i++) {
        const uint64_t offset = cell->offset + i;
        const struct wm_store_page *page = find(store, key_of(cell, offset));
        value |= (page ? page->bytes[offset % PAGE_BYTES] : original(cell, offset, 1) & 0xff)
                 << 8 * i;
    }
    return value;
}

wm_status wm_store_write(wm_store *store, const wm_cell *cell, uint64_t value, wm_error *err)
{
    for (uint32_t i = 0; inside(cell) && i < cell->bytes; i++) {
        const uint64_t offset = cell->offset + i;
        if (!find(store, key_of(cell, offset)))
            WM_TRY(add_page(store, cell, key_of(cell, offset), err));
        store->latest->bytes[offset % PAGE_BYTES] = (uint8_t)(value >> 8 * i);
    }
    return WM_OK;
}

void wm_store_clear(wm_store *store)
{
    struct wm_store_page *page = store->pages;
    HASH_CLEAR(hh, store->pages);
    while (page) {
        struct wm_store_page *next = page->hh.next;
        free(page);
        page = next;
    }
    *store = (wm_store){0};
}
