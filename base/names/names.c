#include "base/names/names.h"

#include <stdlib.h>

#include "base/unicode.h"

/* As a saved result would have it. */
static const char *valid_copy(wm_arena *arena, const char *symbol)
{
    wm_buffer valid = {0};
    wm_add_valid(&valid, symbol);
    return wm_buffer_finish(&valid, arena);
}

const wm_named_kernel *wm_names_find(wm_names *names, const char *symbol)
{
    size_t number = 0;
    wm_index_key_text(&names->symbols, symbol);
    if (!wm_index_find(&names->symbols, &number) || number > names->kernels.count)
        return NULL;
    if (number == names->kernels.count) {
        wm_named_kernel added = {.short_name = valid_copy(&names->arena, symbol)};
        if (!added.short_name || !wm_name_parse(added.short_name, &names->arena, &added.name) ||
            !WM_PUSH(names->kernels, added))
            return NULL;
    }
    return &names->kernels.items[number];
}

void wm_names_free(wm_names *names)
{
    free(names->kernels.items);
    wm_index_free(&names->symbols);
    wm_arena_free(&names->arena);
}
