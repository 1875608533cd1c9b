/* A layout as C. */
#include "analyzer/advice/shared/paste.h"

static bool is_primary(wm_span text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.start[i];
        depth += c == '(' || c == '[';
        if (!depth && !wm_is_name_character(c) && c != '.')
            return false;
        depth -= c == ')' || c == ']';
    }
    return true;
}

void wm_add_operand(wm_buffer *out, wm_span text)
{
    text = wm_span_trim(text);
    const bool is_bare = is_primary(text);
    wm_buffer_text(out, is_bare ? "" : "(");
    wm_buffer_add(out, text.start, text.length);
    wm_buffer_text(out, is_bare ? "" : ")");
}

static void add_factor(wm_buffer *out, char operator, uint32_t by)
{
    if (by != 1)
        wm_buffer_printf(out, " %c %u", operator, by);
}

/* `counter` divided by `divisor` is the number of the element's group of rows. */
static void add_moved(wm_buffer *out, const wm_tile_layout *layout, wm_span index, wm_span counter,
                      uint32_t divisor)
{
    wm_add_operand(out, index);
    wm_buffer_text(out, layout->pad ? " + " : " ^ (");
    wm_add_operand(out, counter);
    add_factor(out, '/', divisor);
    if (!layout->pad)
        add_factor(out, '%', layout->phases);
    add_factor(out, '*', layout->pad ? layout->pad : layout->unit);
    wm_buffer_text(out, layout->pad ? "" : ")");
}

void wm_add_flat_index(wm_buffer *out, const wm_tile_layout *layout, wm_span index)
{
    add_moved(out, layout, index, index, wm_tile_period(layout));
}

void wm_add_subscripts(wm_buffer *out, const wm_tile_layout *layout, wm_span row, wm_span column)
{
    if (!layout->pad) {
        wm_buffer_add(out, row.start, row.length);
        wm_buffer_text(out, "][");
        add_moved(out, layout, column, row, layout->group);
        return;
    }
    wm_add_operand(out, row);
    wm_buffer_printf(out, " / %u][", layout->group);
    wm_add_operand(out, row);
    wm_buffer_printf(out, " %% %u * %u + ", layout->group, layout->row);
    wm_add_operand(out, column);
}

void wm_add_swizzled_vectors(wm_buffer *out, const wm_tile_layout *layout, uint32_t joined,
                             wm_span row, wm_span column)
{
    wm_buffer_add(out, row.start, row.length);
    wm_buffer_text(out, "][((");
    wm_add_operand(out, column);
    wm_buffer_printf(out, " / %u) ^ (", joined);
    wm_add_operand(out, row);
    add_factor(out, '/', layout->group);
    add_factor(out, '%', layout->phases);
    add_factor(out, '*', layout->unit / joined);
    wm_buffer_printf(out, ")) * %u + ", joined);
    wm_add_operand(out, column);
    wm_buffer_printf(out, " %% %u", joined);
}

void wm_add_place(wm_buffer *out, const wm_tile_layout *layout, wm_span row, wm_span column)
{
    const bool only_widens = layout->pad && layout->group == 1;
    wm_add_operand(out, row);
    wm_buffer_printf(out, " * %u + %s", layout->row + (only_widens ? layout->pad : 0),
                     layout->pad ? "" : "(");
    if (only_widens)
        wm_add_operand(out, column);
    else
        add_moved(out, layout, column, row, layout->group);
    wm_buffer_text(out, layout->pad ? "" : ")");
}
