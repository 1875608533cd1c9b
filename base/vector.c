#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

bool wm_vector_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    const size_t grown = WM_MAX(wanted, WM_MAX(*capacity * 2, 8));
    if (grown > SIZE_MAX / 2 / item_size)
        return false;
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
