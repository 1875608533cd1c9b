/* Growable arrays. A zeroed one is empty; free(vector.items) releases it. */
#ifndef WM_BASE_VECTOR_H
#define WM_BASE_VECTOR_H

#include "base/common.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define WM_VECTOR(type)  \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes room for `wanted` items in all. False when memory runs out; the vector is then intact. */
#define WM_RESERVE(vector, wanted)    \
    ((wanted) <= (vector).capacity || \
     wm_vector_grow(&(vector).items, &(vector).capacity, wanted, sizeof *(vector).items))

/* Appends a value. False when memory runs out. */
#define WM_PUSH(vector, ...)                   \
    (WM_RESERVE(vector, (vector).count + 1) && \
     ((vector).items[(vector).count++] = (__VA_ARGS__), true))

bool wm_vector_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

#endif
