#include "traces/spool/store.h"

#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/reading.h"

enum { WRITE_BYTES = 256 * 1024 };

static const char file_name[] = "a temporary file in TMPDIR";

static wm_status flush(wm_store *store, wm_error *err)
{
    const size_t length = store->unwritten.length;
    store->unwritten.length = 0;
    return wm_write_all(store->descriptor, store->unwritten.bytes, length, file_name, err);
}

static wm_status move_to_file(wm_store *store, wm_error *err)
{
    WM_TRY(wm_temporary_open(&store->descriptor, err));
    store->on_file = true;
    return wm_store_seal(store, err);
}

wm_status wm_store_append(wm_store *store, const void *bytes, size_t length, wm_error *err)
{
    store->size += length;
    if (!store->on_file && store->size > store->memory)
        WM_TRY(move_to_file(store, err));
    if (store->on_file && store->unwritten.length + length >= WRITE_BYTES)
        WM_TRY(flush(store, err));
    wm_buffer_add(&store->unwritten, bytes, length);
    return store->unwritten.failed ? wm_fail_memory(err) : WM_OK;
}

wm_status wm_store_seal(wm_store *store, wm_error *err)
{
    if (store->on_file) {
        WM_TRY(flush(store, err));
        wm_buffer_free(&store->unwritten);
    }
    return WM_OK;
}

wm_status wm_store_shrink(wm_store *store, size_t memory, wm_error *err)
{
    store->memory = memory;
    return !store->on_file && store->size > memory ? move_to_file(store, err) : WM_OK;
}

wm_status wm_store_read(const wm_store *store, uint64_t offset, void *bytes, size_t length,
                        wm_error *err)
{
    if (store->on_file)
        return wm_read_at(store->descriptor, offset, bytes, length, file_name, err);
    memcpy(bytes, wm_buffer_view(&store->unwritten) + offset, length);
    return WM_OK;
}

wm_status wm_store_read_cached(const wm_store *store, wm_store_cache *cache, uint64_t offset,
                               void *bytes, size_t length, wm_error *err)
{
    if (!store->on_file || length == 0 || length > sizeof cache->bytes / 4)
        return wm_store_read(store, offset, bytes, length, err);
    if (offset < cache->offset || offset + length > cache->offset + cache->length) {
        const size_t ahead = WM_MIN(sizeof cache->bytes, store->size - offset);
        cache->length = 0;
        WM_TRY(wm_store_read(store, offset, cache->bytes, ahead, err));
        cache->offset = offset;
        cache->length = ahead;
    }
    memcpy(bytes, cache->bytes + (offset - cache->offset), length);
    return WM_OK;
}

void wm_store_free(wm_store *store)
{
    if (store->on_file)
        close(store->descriptor);
    wm_buffer_free(&store->unwritten);
    *store = (wm_store){0};
}
