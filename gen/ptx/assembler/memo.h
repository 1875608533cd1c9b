/* A table from short lists of numbers to a number. A zeroed one is empty. */
#ifndef WM_GEN_PTX_ASSEMBLER_MEMO_H
#define WM_GEN_PTX_ASSEMBLER_MEMO_H

#include "base/arena.h"

typedef struct {
    uint64_t words[7];
} wm_ptx_memo_key;

typedef struct {
    struct wm_ptx_memo_entry *entries;
    wm_arena arena;
    uint32_t spare;
    bool failed; /* memory ran out, and some key was not remembered */
} wm_ptx_memo;

/* The key's number, which starts as 0. Never NULL. */
uint32_t *wm_ptx_memo_at(wm_ptx_memo *memo, wm_ptx_memo_key key);
/* Returns false if it has failed. */
bool wm_ptx_memo_free(wm_ptx_memo *memo);

/* Adds a word to a hash that stands for text in a key. */
uint64_t wm_ptx_memo_text(uint64_t hash, const char *text);

#endif
