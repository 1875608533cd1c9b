/* PTX gives a shared array as so many bytes. Its elements and rows are read from the line that
 * declares it, and believed only if they multiply to that size. */
#include <string.h>

#include "base/subscripts.h"
#include "gen/launch/expression.h"
#include "gen/ptx/lower/lowering.h"

enum { MOST_LOOKUPS = 32, LONGEST_SIDE = 1 << 20 };

typedef struct {
    const wm_ptx_module *module;
    const wm_location *declaration;
    wm_expression_store store;
    bool uses_definitions;
    uint32_t lookups;
    const char *unknown; /* the one name that the source does not define, as a template's */
    int64_t guess;       /* of its value */
} reader;

static bool mentions(wm_span text, const char *word)
{
    return wm_next_mention(&text, word, &(wm_mention){0});
}

/* A name of CUDA's for a number, or for a vector of them; otherwise 0. */
static uint32_t bytes_of_type(wm_span word)
{
    static const struct {
        const char *name;
        uint32_t bytes;
    } types[] = {{"char", 1},  {"bool", 1},     {"int8_t", 1},  {"short", 2},  {"int16_t", 2},
                 {"half", 2},  {"bfloat16", 2}, {"int32_t", 4}, {"int", 4},    {"unsigned", 4},
                 {"float", 4}, {"int64_t", 8},  {"long", 8},    {"double", 8}, {"size_t", 8}};
    wm_span_skip(&word, "__");
    wm_span_skip(&word, "nv_");
    for (size_t i = 0; i < WM_ARRAY_LEN(types); i++) {
        wm_span rest = word;
        if (!wm_span_skip(&rest, types[i].name) &&
            !(wm_span_skip(&rest, "u") && wm_span_skip(&rest, types[i].name)))
            continue;
        if (!rest.length)
            return types[i].bytes;
        if (rest.length == 1 && strchr("1234", rest.start[0]))
            return types[i].bytes * (uint32_t)(rest.start[0] - '0');
    }
    return 0;
}

/* The type is among the statement's words up to its first `[`, outside any parentheses. */
static uint32_t declared_element_bytes(wm_span before)
{
    wm_span statement = before;
    for (wm_span piece; wm_span_split(&before, ";{", &piece);)
        statement = piece;
    wm_span words;
    if (wm_span_contains(statement, "<") || !wm_span_split(&statement, "[", &words) ||
        wm_span_contains(words, "*"))
        return 0;
    uint32_t bytes = 0;
    for (wm_span word, inside; wm_span_split(&words, " \t(", &word);) {
        if (words.start && words.start[-1] == '(')
            wm_span_split(&words, ")", &inside);
        else if (bytes_of_type(word) && (!bytes || !wm_span_is(word, "int")))
            bytes = bytes_of_type(word);
    }
    return bytes;
}

/* #define NAME VALUE,  or NAME = VALUE among constants. */
static bool defines(const char *line, const char *name, wm_span *value)
{
    wm_span rest = wm_code_of_line(line);
    const bool is_macro = wm_span_skip(&rest, "#define");
    wm_mention mention;
    if (!wm_next_mention(&rest, name, &mention))
        return false;
    *value = rest = wm_span_trim(rest);
    if (is_macro)
        return !wm_span_trim(mention.before).length;
    return wm_span_skip(&rest, "=") && !wm_span_skip(&rest, "=") &&
           wm_span_split(&rest, ",;}", value);
}

static wm_status evaluate(reader *r, wm_span text, wm_number *value, wm_error *err);

static wm_status look_up(void *context, const char *name, wm_number *value, wm_error *err)
{
    reader *r = context;
    wm_span found = {0};
    for (size_t i = 0; r->uses_definitions && i < r->module->declarations.count; i++) {
        const wm_location *line = &r->module->declarations.items[i];
        wm_span text;
        if ((line <= r->declaration || !found.start) && defines(line->text, name, &text))
            found = text;
    }
    if (++r->lookups > MOST_LOOKUPS ||
        (!found.start && r->unknown && strcmp(r->unknown, name) != 0))
        return wm_fail(err, WM_ERR_INPUT, "%s is not known", name);
    if (found.start)
        return evaluate(r, found, value, err);
    r->unknown = name;
    *value = (wm_number){.whole = r->guess};
    return WM_OK;
}

static wm_status evaluate(reader *r, wm_span text, wm_number *value, wm_error *err)
{
    const wm_expression *expression = NULL;
    WM_TRY(wm_expression_parse(text, &r->store, &expression, err));
    return wm_expression_value(expression, &(wm_name_source){look_up, r}, value, err);
}

/* Their product, UINT64_MAX if that is far too large, or 0 if one is not known. */
static uint64_t evaluate_sides(reader *r, const wm_mention *declared, uint64_t *sides)
{
    uint64_t product = 1;
    r->lookups = 0;
    for (uint32_t i = 0; i < declared->count; i++) {
        wm_number side;
        if (evaluate(r, declared->subscripts[i], &side, &(wm_error){0}) != WM_OK || side.is_real ||
            side.whole < 1)
            return 0;
        sides[i] = (uint64_t)side.whole;
        if (sides[i] > LONGEST_SIDE || product > UINT32_MAX)
            return UINT64_MAX;
        product *= sides[i];
    }
    return product;
}

/* A size grows with the unknown name's value, so that is found by halving. */
static bool find_sides(reader *r, const wm_mention *declared, uint32_t element_bytes,
                       wm_array *array)
{
    uint64_t sides[WM_MOST_SUBSCRIPTS] = {0};
    r->unknown = NULL;
    for (int64_t low = 1, high = LONGEST_SIDE; low <= high;) {
        r->guess = (low + high) / 2;
        const uint64_t count = evaluate_sides(r, declared, sides);
        const uint64_t each = count && array->bytes % count == 0 ? array->bytes / count : 0;
        if (each && (element_bytes ? each == element_bytes : !r->unknown)) {
            array->element_bytes = (uint32_t)each;
            array->row_bytes = declared->count > 1 ? each * sides[declared->count - 1] : 0;
            array->rows = declared->count > 1 ? sides[declared->count - 2] : 0;
            return true;
        }
        if (!r->unknown || !element_bytes)
            return false;
        if (count > array->bytes / element_bytes)
            high = r->guess - 1;
        else
            low = r->guess + 1;
    }
    return false;
}

/* Kernels often use one name, so it is the last that comes before the array's use. */
static const wm_location *find_declaration(const wm_ptx_module *module, const char *name,
                                           const wm_location *use)
{
    const wm_location *found = NULL;
    for (size_t i = 0; i < module->declarations.count; i++) {
        const wm_location *line = &module->declarations.items[i];
        const wm_span code = wm_code_of_line(line->text);
        const bool is_before = line->line <= use->line && strcmp(line->file, use->file) == 0;
        if ((is_before || !found) && mentions(code, "__shared__") && mentions(code, name))
            found = line;
    }
    return found;
}

static void describe(wm_ptx_lowering *l, wm_array *array, const wm_location *use)
{
    reader r = {.module = l->body->module, .uses_definitions = true};
    r.declaration = find_declaration(r.module, array->name, use);
    wm_span code = wm_code_of_line(r.declaration ? r.declaration->text : "");
    wm_mention declared;
    if (!wm_next_mention(&code, array->name, &declared) || !declared.count || !r.declaration)
        return;
    const uint32_t element_bytes = declared_element_bytes(declared.before);
    if (declared.count == 1 && !wm_span_trim(declared.subscripts[0]).length) {
        array->element_bytes = element_bytes;
    } else if (!find_sides(&r, &declared, element_bytes, array)) {
        r.uses_definitions = false; /* the command line may have defined it otherwise */
        find_sides(&r, &declared, element_bytes, array);
    }
    wm_expression_store_free(&r.store);
    if (array->element_bytes)
        array->declaration =
            (wm_location){wm_ptx_text(l, "%s", r.declaration->file),
                          wm_ptx_text(l, "%s", r.declaration->text), r.declaration->line};
}

void wm_ptx_describe_shared_arrays(wm_ptx_lowering *l)
{
    wm_launch *launch = l->launch;
    bool *is_done = wm_ptx_scratch(l, launch->arrays.count, sizeof *is_done);
    if (!is_done)
        return;
    for (size_t i = 0; i < launch->sites.count; i++) {
        const wm_site *site = &launch->sites.items[i];
        if (site->space != WM_SPACE_SHARED || site->array == WM_NONE || site->location == WM_NONE ||
            is_done[site->array])
            continue;
        is_done[site->array] = true;
        describe(l, &launch->arrays.items[site->array], &launch->locations.items[site->location]);
    }
}
