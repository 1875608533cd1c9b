/* The text that gives a tile another layout. */
#ifndef WM_ANALYZER_ADVICE_SHARED_PASTE_H
#define WM_ANALYZER_ADVICE_SHARED_PASTE_H

#include "analyzer/advice/shared/choose.h"
#include "base/buffer.h"
#include "result/advice.h"

typedef struct {
    const wm_launch *launch;
    const wm_tile *tile;
    const wm_tile_choices *choices;
    const wm_layout_choice *choice; /* one of those */
    const char *unseen;             /* a kind of access that the figures leave out, or NULL */
} wm_tile_change;

/* Whether it only makes the declared rows longer, so that no subscript changes. */
static inline bool wm_only_widens_rows(const wm_layout_choice *choice)
{
    return choice->origin == WM_ROW_DECLARED && choice->layout.pad && choice->layout.group == 1;
}

/* ---- formulas.c ---- */

/* Adds `text`, in parentheses unless it binds as tightly as a name. */
void wm_add_operand(wm_buffer *out, wm_span text);
/* The new place of the element with this index. */
void wm_add_flat_index(wm_buffer *out, const wm_tile_layout *layout, wm_span index);
/* The last two subscripts of that element, with "][" between them. */
void wm_add_subscripts(wm_buffer *out, const wm_tile_layout *layout, wm_span row, wm_span column);
/* Those of a swizzle, such that a compiler still sees each `joined` elements side by side. */
void wm_add_swizzled_vectors(wm_buffer *out, const wm_tile_layout *layout, uint32_t joined,
                             wm_span row, wm_span column);
/* An element's place among all the elements. */
void wm_add_place(wm_buffer *out, const wm_tile_layout *layout, wm_span row, wm_span column);

/* ---- rewrite.c ---- */

/* Adds the user's lines that change, each with its number in a comment. If one of them cannot be
 * rewritten from its text alone, it returns false, and what it added is of no use. */
bool wm_rewrite_lines(wm_buffer *out, const wm_tile_change *change);

/* ---- describe.c ---- */

/* "tile", or "the tile at bytes 0 to 4095 of smem". */
void wm_add_tile_name(wm_buffer *out, const wm_tile *tile);
/* False when memory runs out. */
bool wm_describe_change(const wm_tile_change *change, wm_arena *arena, wm_edit *edit);

#endif
