#include "base/index.h"

#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

static wm_probe probe_for_key(wm_span key)
{
    uint64_t hash = key.length;
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= key.length; at += sizeof word) {
        memcpy(&word, key.start + at, sizeof word);
        hash = wm_hash_add(hash, word);
    }
    uint64_t tail = 0;
    for (; at < key.length; at++)
        tail = tail << 8 | (uint8_t)key.start[at];
    return wm_probe_for(wm_hash_add(hash, tail));
}

bool wm_index_number(wm_index *index, wm_span key, size_t *number)
{
    wm_probe probe = probe_for_key(key);
    for (uint32_t found = 0; wm_probe_next(&index->probes, &probe, &found);) {
        *number = found;
        if (wm_span_equal(index->keys.items[found], key))
            return true;
    }
    const wm_span copy = {wm_arena_copy(&index->arena, key.start, key.length, 1), key.length};
    *number = index->count;
    if (!copy.start || !WM_RESERVE(index->keys, index->count + 1) ||
        !wm_probe_add(&index->probes, probe))
        return false;
    index->keys.items[index->keys.count++] = copy;
    index->count++;
    return true;
}

void wm_index_key_text(wm_index *index, const char *text)
{
    wm_add_valid(&index->key, text);
    wm_buffer_repeat(&index->key, '\0', 1);
}

void wm_index_key_number(wm_index *index, uint64_t number)
{
    wm_buffer_add(&index->key, &number, sizeof number);
}

bool wm_index_find(wm_index *index, size_t *number)
{
    if (index->key.failed)
        return false;
    const bool is_numbered = wm_index_number(index, wm_buffer_span(&index->key), number);
    wm_buffer_clear(&index->key);
    return is_numbered;
}

void wm_index_free(wm_index *index)
{
    wm_probe_index_free(&index->probes);
    free(index->keys.items);
    wm_buffer_free(&index->key);
    wm_arena_free(&index->arena);
    *index = (wm_index){0};
}
