/* Turns an array of structures into a structure of arrays. A matrix of which each thread walks one
 * row is the same thing, with a member for each column. */
#include <inttypes.h>
#include <string.h>

#include "analyzer/advice/global/layout.h"
#include "base/buffer.h"
#include "base/subscripts.h"

enum { LARGEST_STRUCT = 256, LONGEST_UNDECLARED = 64, MOST_LINES = 8, LONGEST_LINE = 1024 };

/* Each member's array has `new_step` elements. */
static uint64_t separate(const wm_layout_fix *fix, uint64_t address, uint32_t width)
{
    const wm_global_layout *records = (const wm_global_layout *)fix;
    const uint64_t offset = address - records->origin;
    return records->home + offset % records->piece * records->new_step +
           offset / records->piece * width;
}

static bool is_struct(const wm_array_search *s, uint64_t record)
{
    return record == s->element_bytes || record <= LONGEST_UNDECLARED;
}

/* No access may cover parts of two members. */
static bool has_clear_members(const wm_array_search *s, uint64_t origin, uint64_t record)
{
    const wm_sampled_array *array = s->array;
    uint8_t widths[LARGEST_STRUCT] = {0}; /* of the member that each byte is in */
    if (array->narrowest == array->widest || record > LARGEST_STRUCT || record % array->widest)
        return array->narrowest == array->widest && record % array->widest == 0;
    for (const wm_sampled_request *r = array->requests; r < array->requests + array->count; r++) {
        const uint8_t width = s->search->kernel->launch.sites.items[r->site].width;
        WM_FOR_EACH_BIT (lane, r->shape.mask)
            for (uint32_t i = 0; i < width; i++) {
                uint8_t *known = &widths[(r->base + r->shape.offsets[lane] - origin + i) % record];
                if (*known && *known != width)
                    return false;
                *known = width;
            }
    }
    return true;
}

/* Writes the code with name_member[i] for each name[i].member. Returns whether it had one. */
static bool rename_members(wm_buffer *out, wm_span code, const char *name)
{
    bool renamed = false;
    for (wm_mention mention; wm_next_mention(&code, name, &mention);) {
        const wm_span before = mention.before;
        const char *bracket = before.start + before.length + strlen(name);
        const wm_span subscripts = {bracket, (size_t)(code.start - bracket)};
        wm_span member = code;
        const bool has_dot = mention.count && wm_span_skip(&member, ".");
        member.length = has_dot ? wm_identifier_length(member) : 0;
        wm_buffer_add(out, before.start, before.length + strlen(name));
        if (member.length) {
            wm_buffer_printf(out, "_%.*s", (int)member.length, member.start);
            code = wm_span_after(code, 1 + member.length);
        }
        renamed |= rename_members(out, subscripts, name) || member.length;
    }
    wm_buffer_add(out, code.start, code.length);
    return renamed;
}

static void add_renamed_lines(const wm_array_search *s, wm_buffer *code)
{
    const wm_launch *launch = &s->search->kernel->launch;
    wm_buffer line = {0};
    uint32_t lines = 0, last = WM_NONE;
    for (size_t i = 0; i < s->array->count && lines < MOST_LINES; i++) {
        const uint32_t location = launch->sites.items[s->array->requests[i].site].location;
        if (location == WM_NONE || location == last)
            continue;
        last = location;
        wm_buffer_clear(&line);
        const wm_span text = wm_span_of(launch->locations.items[location].text);
        if (text.length <= LONGEST_LINE && rename_members(&line, text, s->array->identifier) &&
            !strstr(wm_buffer_view(code), wm_buffer_view(&line)))
            wm_buffer_printf(code, "%s%s", lines++ ? "\n" : "", wm_buffer_view(&line));
    }
    code->failed |= line.failed;
    wm_buffer_free(&line);
}

static void describe(const wm_array_search *s, wm_global_layout *records)
{
    wm_arena *arena = s->search->arena;
    const uint64_t members = records->piece / s->array->narrowest;
    const bool has_members = is_struct(s, records->piece);
    wm_edit *edit = &records->fix.edit;
    *edit = (wm_edit){.kind = WM_EDIT_SEPARATE, .row_bytes = records->piece};
    edit->title = wm_arena_printf(arena, "use %s for %s",
                                  has_members ? "a structure of arrays" : "column-major order",
                                  s->array->name);
    edit->reason =
        wm_arena_printf(arena,
                        "Its lanes are %" PRIu64
                        " bytes apart, and use %u of them. With %s, they lie side by side.",
                        records->piece, s->array->narrowest,
                        has_members ? "one array for each member" : "the matrix transposed");
    edit->expression = has_members ? "member * n + i" : "col * rows + row";
    wm_buffer code = {0};
    add_renamed_lines(s, &code);
    if (!code.length)
        wm_buffer_printf(&code, "%s[%s] // was %s * %" PRIu64 " + %s", s->array->identifier,
                         edit->expression, has_members ? "i" : "row", members,
                         has_members ? "member" : "col");
    edit->code = wm_buffer_finish(&code, arena);
}

wm_status wm_search_members(const wm_array_search *s, wm_error *err)
{
    const wm_sampled_array *array = s->array;
    const wm_launch *launch = &s->search->kernel->launch;
    const uint64_t record = s->element_bytes > array->widest ? s->element_bytes : s->stride;
    /* In two dimensions, transposing one array only moves the transpose out of the kernel. */
    const bool is_flat = launch->block.y == 1 && launch->grid.y == 1;
    if (record <= array->widest || (!is_struct(s, record) && !is_flat))
        return WM_OK;
    const uint64_t origin = wm_array_origin(array, 0);
    const uint64_t bytes =
        WM_MAX(array->end - origin, array->declared ? array->declared->bytes : 0);
    wm_global_layout records = {{.move = separate},
                                origin,
                                wm_new_home(s, 0),
                                record,
                                wm_round_up(wm_divide_up(bytes, record), WM_LINE_BYTES)};
    if (!has_clear_members(s, origin, record))
        return WM_OK;
    const wm_global_score score = wm_score_global(s, &records.fix);
    /* It is a large change to a program, so it has to save a quarter. */
    if (4 * score.transactions > 3 * s->before.transactions)
        return WM_OK;
    describe(s, &records);
    return wm_offer_layout(s, &records, err);
}
