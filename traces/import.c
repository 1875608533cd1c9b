#include "traces/import.h"

#include <stdlib.h>

wm_import *wm_import_new(size_t memory, wm_error *err)
{
    wm_import *import = calloc(1, sizeof *import);
    if (!import) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    import->spool = wm_spool_new(memory, err);
    if (import->spool)
        return import;
    free(import);
    return NULL;
}

void wm_import_free(wm_import *import)
{
    if (!import)
        return;
    wm_spool_free(import->spool);
    wm_launch_free(&import->launch);
    wm_index_free(&import->sites);
    wm_index_free(&import->runs);
    wm_index_free(&import->locations);
    wm_index_free(&import->arrays);
    wm_buffer_free(&import->key);
    wm_shape_table_free(&import->shapes);
    free(import->histories.items);
    free(import);
}

/* Numbers a key that is made of fixed fields and a text. */
static wm_status number_key(wm_import *import, wm_index *keys, const uint64_t fields[2],
                            wm_span text, const char *what, uint32_t *number, wm_error *err)
{
    wm_buffer *key = &import->key;
    wm_buffer_clear(key);
    wm_buffer_add(key, fields, 2 * sizeof *fields);
    wm_buffer_add(key, text.start, text.length);
    if (key->failed)
        return wm_fail_memory(err);
    return wm_keys_number(keys, wm_buffer_span(key), what, number, err);
}

wm_status wm_import_site(wm_import *import, wm_span id, uint64_t variant, const wm_site *site,
                         uint32_t *number, wm_error *err)
{
    wm_launch *launch = &import->launch;
    const uint64_t kind = (uint64_t)site->space << 32 | (uint64_t)site->op << 24 |
                          (uint64_t)site->width << 16 | (uint64_t)site->hint << 8 | site->flags;
    WM_TRY(
        number_key(import, &import->sites, (uint64_t[]){variant, kind}, id, "sites", number, err));
    if (*number < launch->sites.count)
        return WM_OK;
    wm_site added = *site;
    added.id = wm_arena_text(&launch->arena, id.start, id.length);
    return added.id && WM_PUSH(launch->sites, added) &&
                   WM_PUSH(import->histories, (wm_shape_history){0})
               ? WM_OK
               : wm_fail_memory(err);
}

wm_status wm_import_run(wm_import *import, const wm_run_draft *draft, uint32_t *number,
                        wm_error *err)
{
    _Static_assert(offsetof(wm_run_draft, shares) == 2 * WM_CLASS_COUNT + 12,
                   "a draft is its own key, so it must have no padding");
    wm_launch *launch = &import->launch;
    const wm_span key = {(const char *)draft, offsetof(wm_run_draft, shares) +
                                                  draft->run.share_count * sizeof(wm_line_share)};
    WM_TRY(wm_keys_number(&import->runs, key, "runs of instructions", number, err));
    if (*number < launch->runs.count)
        return WM_OK;
    wm_run added = draft->run;
    added.first_share = (uint32_t)launch->line_shares.count;
    for (uint32_t i = 0; i < added.share_count; i++)
        if (!WM_PUSH(launch->line_shares, draft->shares[i]))
            return wm_fail_memory(err);
    return WM_PUSH(launch->runs, added) ? WM_OK : wm_fail_memory(err);
}

wm_status wm_import_location(wm_import *import, wm_span file, uint32_t line, uint32_t *number,
                             wm_error *err)
{
    wm_launch *launch = &import->launch;
    WM_TRY(number_key(import, &import->locations, (uint64_t[]){line, 0}, file, "source lines",
                      number, err));
    if (*number < launch->locations.count)
        return WM_OK;
    const wm_location added = {wm_arena_text(&launch->arena, file.start, file.length), "", line};
    return added.file && WM_PUSH(launch->locations, added) ? WM_OK : wm_fail_memory(err);
}

wm_status wm_import_array(wm_import *import, wm_span name, const wm_array *array, uint32_t *number,
                          wm_error *err)
{
    wm_launch *launch = &import->launch;
    WM_TRY(number_key(import, &import->arrays, (uint64_t[]){array->space, 0}, name, "arrays",
                      number, err));
    if (*number < launch->arrays.count)
        return WM_OK;
    wm_array added = *array;
    added.name = wm_arena_text(&launch->arena, name.start, name.length);
    return added.name && WM_PUSH(launch->arrays, added) ? WM_OK : wm_fail_memory(err);
}

const wm_shape *wm_import_shape(wm_import *import, uint32_t site, const wm_shape *shape)
{
    const wm_shape *kept = wm_shape_intern(&import->shapes, shape, &import->histories.items[site]);
    return kept ? kept : shape;
}

static wm_status flush(wm_import *import, wm_error *err)
{
    const uint32_t count = import->count;
    import->count = 0;
    return count ? wm_spool_push(import->spool, import->block, import->warp, import->events, count,
                                 err)
                 : WM_OK;
}

wm_status wm_import_push(wm_import *import, uint64_t block, uint32_t warp, wm_event event,
                         wm_error *err)
{
    if (block != import->block || warp != import->warp || import->count == WM_IMPORT_BATCH) {
        WM_TRY(flush(import, err));
        import->block = block;
        import->warp = warp;
    }
    if (event.shape && event.shape->id == WM_SHAPE_LOOSE) {
        import->loose[import->count] = *event.shape;
        event.shape = &import->loose[import->count];
    }
    import->events[import->count++] = event;
    return WM_OK;
}

wm_status wm_import_finish(wm_import *import, wm_kernel **kernel, wm_error *err)
{
    wm_status status = flush(import, err);
    if (status == WM_OK) {
        status = wm_spool_finish(import->spool, &import->launch, kernel, err);
        import->spool = NULL;
    }
    wm_import_free(import);
    return status;
}
