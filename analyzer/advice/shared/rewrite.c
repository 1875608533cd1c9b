/* Edits the user's own lines. It sees their text and not their syntax, so it takes only those that
 * name the array with all of its subscripts, and makes sure that repeating one does no harm. */
#include <stdlib.h>
#include <string.h>

#include "analyzer/advice/shared/paste.h"
#include "base/subscripts.h"

/* Front ends cut off lines that are a little longer. */
enum { LONGEST_LINE = 230, MOST_LINES = 64 };

typedef struct {
    const wm_array *array;
    const wm_layout_choice *choice;
    uint32_t rank;
    uint32_t joined; /* elements that a compiler may have made one access of */
    wm_buffer *out;
} rewriter;

static const char *end_of(wm_span text)
{
    return text.start + text.length;
}

static bool can_repeat(wm_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.start[i];
        const bool follows_word = i && wm_is_name_character(text.start[i - 1]);
        if (c == '=' || c == '[' || (c == '(' && follows_word))
            return false;
    }
    return !wm_span_contains(text, "++") && !wm_span_contains(text, "--");
}

/* As in ((float4 *)&tile[y][0])[x], where the subscripts are only the start. */
static bool is_stepped_from(wm_span before, wm_span after)
{
    before = wm_span_trim(before);
    while (before.length && end_of(before)[-1] == '(')
        before = wm_span_trim((wm_span){before.start, before.length - 1});
    if (!before.length || end_of(before)[-1] != '&' || wm_span_contains(before, "&&"))
        return false;
    after = wm_span_trim(after);
    while (wm_span_skip(&after, ")"))
        after = wm_span_trim(after);
    return !wm_span_skip(&after, "[0]") && after.length && strchr("[+-;", after.start[0]) &&
           (after.start[0] != ';' || !wm_span_contains(before, "*("));
}

static void add_sum(const rewriter *r, wm_span extent, uint64_t more)
{
    const bool is_loose = strcspn(extent.start, "<>&|^?") < extent.length;
    if (is_loose)
        wm_add_operand(r->out, extent);
    else
        wm_buffer_add(r->out, extent.start, extent.length);
    wm_buffer_printf(r->out, " + %u", (uint32_t)more);
}

/* The dimensions from `first` on, with "][" between them. */
static void add_dimensions(const rewriter *r, wm_span first, wm_span last)
{
    const wm_tile_layout *layout = &r->choice->layout;
    if (r->rank == 1 && layout->pad) {
        wm_add_flat_index(r->out, layout, last);
    } else if (r->rank == 1) {
        add_sum(r, last, r->choice->growth / layout->element_bytes);
    } else if (layout->group == 1) {
        wm_buffer_add(r->out, first.start, (size_t)(last.start - first.start));
        add_sum(r, last, layout->pad);
    } else {
        wm_add_operand(r->out, first);
        wm_buffer_printf(r->out, " / %u][%u * ", layout->group, layout->group);
        wm_add_operand(r->out, last);
        wm_buffer_printf(r->out, " + %u", layout->pad);
    }
}

/* After a plain XOR, nvcc loads one by one the neighbours that it had joined. Code that takes an
 * element's address makes its own vectors. */
static bool needs_whole_vectors(const rewriter *r, wm_span before, wm_span last)
{
    before = wm_span_trim(before);
    return r->joined > 1 && !r->choice->layout.pad && can_repeat(last) &&
           !(before.length && end_of(before)[-1] == '&');
}

/* Writes from *done up to the end of the mention's last subscript, if that changes. */
static bool edit_mention(const rewriter *r, const wm_mention *mention, bool declares, wm_span after,
                         const char **done)
{
    if (!declares && wm_only_widens_rows(r->choice))
        return true;
    if (mention->count < r->rank)
        return false;
    const wm_span first = mention->subscripts[r->rank - WM_MIN(r->rank, 2)];
    const wm_span last = mention->subscripts[r->rank - 1];
    if (declares && (!r->choice->growth || !wm_span_trim(last).length))
        return true;
    wm_span inner = {mention->subscripts[0].start,
                     (size_t)(end_of(last) - mention->subscripts[0].start)};
    if (!declares && (!can_repeat(first) || is_stepped_from(mention->before, after) ||
                      wm_next_mention(&inner, r->array->name, &(wm_mention){0})))
        return false;
    if (wm_span_is(wm_span_trim(first), "0")) /* the first row stays where it is */
        return true;
    wm_buffer_add(r->out, *done, (size_t)(first.start - *done));
    if (declares)
        add_dimensions(r, first, last);
    else if (r->rank == 1)
        wm_add_flat_index(r->out, &r->choice->layout, last);
    else if (needs_whole_vectors(r, mention->before, last))
        wm_add_swizzled_vectors(r->out, &r->choice->layout, r->joined, first, last);
    else
        wm_add_subscripts(r->out, &r->choice->layout, first, last);
    *done = end_of(last);
    return true;
}

static int32_t compare_lines(const wm_location *a, const wm_location *b)
{
    const int32_t order = strcmp(a->file, b->file);
    return order ? order : WM_COMPARE(a->line, b->line);
}

static int by_line(const void *left, const void *right)
{
    return compare_lines(left, right);
}

static bool edit_line(const rewriter *r, const wm_location *line)
{
    const wm_location *declaration = &r->array->declaration;
    const wm_span code = wm_code_of_line(line->text);
    const char *done = code.start;
    bool declares = compare_lines(line, declaration) == 0;
    bool is_named = false;
    wm_mention mention;
    for (wm_span rest = code; wm_next_mention(&rest, r->array->name, &mention); declares = false) {
        if (!edit_mention(r, &mention, declares, rest, &done))
            return false;
        is_named = true;
    }
    if (done != code.start) {
        const bool is_elsewhere = strcmp(line->file, declaration->file) != 0;
        wm_buffer_add(r->out, done, (size_t)(end_of(code) - done));
        wm_buffer_printf(r->out, " // line %u%s%s\n", line->line, is_elsewhere ? " of " : "",
                         is_elsewhere ? line->file : "");
    }
    return is_named && code.length <= LONGEST_LINE;
}

/* Returns how many there are, or 0 if they are too many or not all known. */
static size_t list_lines(const wm_tile_change *change, wm_location lines[MOST_LINES])
{
    const wm_launch *launch = change->launch;
    const wm_array *array = change->tile->array;
    size_t count = 0;
    lines[count++] = array->declaration;
    for (size_t i = 0; i < launch->sites.count && !wm_only_widens_rows(change->choice); i++) {
        const wm_site *site = &launch->sites.items[i];
        if (site->array != (uint32_t)(array - launch->arrays.items))
            continue;
        if (site->location == WM_NONE || count == MOST_LINES)
            return 0;
        lines[count] = launch->locations.items[site->location];
        size_t same = 0;
        while (compare_lines(&lines[same], &lines[count]))
            same++;
        count += same == count;
    }
    qsort(lines, count, sizeof *lines, by_line);
    return count;
}

bool wm_rewrite_lines(wm_buffer *out, const wm_tile_change *change)
{
    const wm_array *array = change->tile->array;
    if (!change->choice->as_declared || !array->declaration.text)
        return false;
    wm_span declaration = wm_code_of_line(array->declaration.text);
    wm_mention declared;
    if (!wm_next_mention(&declaration, array->name, &declared) || !declared.count ||
        (declared.count > 1) != (array->row_bytes != 0))
        return false;
    const uint32_t joined =
        change->launch->compiler ? change->tile->widest / change->choice->layout.element_bytes : 1;
    const rewriter r = {array, change->choice, declared.count, joined, out};
    wm_location lines[MOST_LINES];
    const size_t count = list_lines(change, lines);
    for (size_t i = 0; i < count; i++)
        if (!edit_line(&r, &lines[i]))
            return false;
    return count && out->length;
}
