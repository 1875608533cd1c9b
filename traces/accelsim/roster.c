#include "traces/accelsim/roster.h"

#include "base/hash.h"

struct wm_roster_entry {
    UT_hash_handle hh;
    wm_traced_warp warp;
};

/* The key is a warp's first two fields: its block and its number. */
enum { KEY_BYTES = offsetof(wm_traced_warp, number) + sizeof(uint32_t) };

static wm_status make_room(wm_roster *roster, wm_import *import, struct wm_roster_entry **entry,
                           wm_error *err)
{
    if (HASH_COUNT(roster->index) < WM_ROSTER_WARPS) {
        *entry = wm_arena_alloc(&roster->arena, 1, sizeof **entry);
        return *entry ? WM_OK : wm_fail_memory(err);
    }
    *entry = roster->index;
    HASH_DELETE(hh, roster->index, *entry);
    return wm_traced_warp_flush(&(*entry)->warp, import, err);
}

wm_status wm_roster_find(wm_roster *roster, wm_import *import, uint64_t block, uint32_t number,
                         wm_traced_warp **warp, wm_error *err)
{
    const struct {
        uint64_t block;
        uint32_t number, padding;
    } key = {block, number, 0};
    const uint32_t hash = (uint32_t)(wm_hash_add(wm_hash_add(0, block), number) >> 32);
    struct wm_roster_entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, roster->index, &key, KEY_BYTES, hash, entry);
    if (!entry) {
        WM_TRY(make_room(roster, import, &entry, err));
        entry->warp = (wm_traced_warp){.block = block, .number = number};
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, roster->index, &entry->warp, KEY_BYTES, hash, entry);
        if (!WM_HASH_ADDED(entry))
            return wm_fail_memory(err);
        roster->first_warps += number == 0;
    }
    *warp = &entry->warp;
    return WM_OK;
}

wm_status wm_roster_flush(wm_roster *roster, wm_import *import, wm_error *err)
{
    for (struct wm_roster_entry *entry = roster->index; entry; entry = entry->hh.next)
        WM_TRY(wm_traced_warp_flush(&entry->warp, import, err));
    return WM_OK;
}

void wm_roster_free(wm_roster *roster)
{
    HASH_CLEAR(hh, roster->index);
    wm_arena_free(&roster->arena);
}
