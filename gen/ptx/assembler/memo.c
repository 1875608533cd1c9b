#include "gen/ptx/assembler/memo.h"

#include "base/hash.h"

typedef struct wm_ptx_memo_entry {
    wm_ptx_memo_key key;
    uint32_t number;
    UT_hash_handle hh;
} entry;

uint32_t *wm_ptx_memo_at(wm_ptx_memo *memo, wm_ptx_memo_key key)
{
    entry *found = NULL;
    HASH_FIND(hh, memo->entries, &key, sizeof key, found);
    if (found)
        return &found->number;
    found = wm_arena_alloc(&memo->arena, 1, sizeof *found);
    if (found) {
        found->key = key;
        HASH_ADD(hh, memo->entries, key, sizeof key, found);
    }
    if (found && WM_HASH_ADDED(found))
        return &found->number;
    memo->failed = true;
    memo->spare = 0;
    return &memo->spare;
}

bool wm_ptx_memo_free(wm_ptx_memo *memo)
{
    HASH_CLEAR(hh, memo->entries);
    wm_arena_free(&memo->arena);
    return !memo->failed;
}

uint64_t wm_ptx_memo_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = wm_hash_add(hash, (uint8_t)*text);
    return wm_hash_add(hash, 0);
}
