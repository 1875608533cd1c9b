#include "gen/ptx/launch/argument.h"

#include "gen/ptx/binding.h"
#include "gen/ptx/signature/tokens.h"

enum { MOST_FIELDS = 3 };

typedef struct {
    wm_expression_store *store;
    uint32_t nesting;
    wm_error *err;
} parser;

static wm_status parse_form(parser *p, wm_span text, wm_form *form);

static wm_status parse_bytes(parser *p, wm_span text, const wm_expression **size)
{
    return wm_size_parse(text, p->store, 0, (int64_t)WM_PTX_BUFFER_LIMIT_BYTES, size, p->err);
}

static wm_span after(wm_span text, size_t count)
{
    return wm_span_trim((wm_span){text.start + count, text.length - count});
}

/* Whether `text` has a single = after its first `length` characters. If so, keeps what follows. */
static bool take_label(wm_span *text, size_t length)
{
    wm_span rest = after(*text, length);
    if (!length || wm_span_skip(&rest, "==") || !wm_span_skip(&rest, "="))
        return false;
    *text = wm_span_trim(rest);
    return true;
}

/* member = (digits "=")? form */
static wm_status parse_member(parser *p, wm_span text, wm_form *form)
{
    wm_span digits = {text.start, 0};
    while (digits.length < text.length && strchr("0123456789", text.start[digits.length]))
        digits.length++;
    uint64_t place = 0;
    form->is_placed = wm_parse_unsigned(digits, &place) && take_label(&text, digits.length);
    form->place = (uint32_t)WM_MIN(place, UINT32_MAX);
    return parse_form(p, text, form);
}

/* items = ("{" | "[") (member ("," member)* ","?)? ("}" | "]") */
static wm_status parse_items(parser *p, wm_span text, wm_form *form)
{
    const char closer = text.start[0] == '{' ? '}' : ']';
    form->kind = closer == '}' ? WM_FORM_STRUCT : WM_FORM_LIST;
    if (text.start[text.length - 1] != closer)
        return wm_fail(p->err, WM_ERR_USAGE,
                       "'%.*s' does not end in %c; in a shell, put the whole value in quotes",
                       WM_SPAN_ARGS(text), closer);
    if (p->nesting++ == WM_ARGUMENT_NESTING)
        return wm_fail(p->err, WM_ERR_USAGE, "structs and lists nest more than %d deep",
                       WM_ARGUMENT_NESTING);
    const wm_span inside = {text.start + 1, text.length - 2};
    wm_span rest = inside, piece;
    while (wm_expression_split(&rest, ',', &piece))
        form->count += piece.length || rest.start;
    wm_form *items = wm_arena_alloc(&p->store->arena, form->count + 1, sizeof *items);
    if (!items)
        return wm_fail_memory(p->err);
    rest = inside;
    for (uint32_t i = 0; i < form->count && wm_expression_split(&rest, ',', &piece); i++) {
        wm_span value = piece;
        if (take_label(&value, wm_source_name_length(piece)))
            return wm_fail(p->err, WM_ERR_USAGE,
                           "'%.*s': PTX does not keep the names of members; give them in order, as "
                           "in {ptr, 64}",
                           WM_SPAN_ARGS(piece));
        WM_TRY(parse_member(p, piece, &items[i]));
        if (items[i].is_placed && form->kind == WM_FORM_LIST)
            return wm_fail(p->err, WM_ERR_USAGE, "only a struct's members can be given a place");
    }
    form->items = items;
    p->nesting--;
    return WM_OK;
}

/* alias = "@" name (("+" | "-") expression)? */
static wm_status parse_alias(parser *p, wm_span text, wm_form *form)
{
    text = after(text, 1);
    const size_t length = wm_source_name_length(text);
    const wm_span offset = after(text, length);
    if (!length || (offset.length && !strchr("+-", offset.start[0])))
        return wm_fail(p->err, WM_ERR_USAGE,
                       "'%.*s' is not another pointer's name, as in @in or @in+64",
                       WM_SPAN_ARGS(form->text));
    form->kind = WM_FORM_ALIAS;
    form->name = wm_arena_text(&p->store->arena, text.start, length);
    if (!form->name)
        return wm_fail_memory(p->err);
    return offset.length ? wm_expression_parse(offset, p->store, &form->offset, p->err) : WM_OK;
}

/* A path may have an @ of its own, so only a number or a bracket after the last is an offset. */
static wm_status parse_file(parser *p, wm_span path, wm_form *form)
{
    const char *at = path.length ? memrchr(path.start, '@', path.length) : NULL;
    const wm_span offset = at ? after(path, (size_t)(at - path.start) + 1) : (wm_span){0};
    uint64_t number = 0;
    if (offset.length && (offset.start[0] == '(' || wm_parse_unsigned(offset, &number))) {
        WM_TRY(parse_bytes(p, offset, &form->offset));
        path.length = (size_t)(at - path.start);
    }
    path = wm_span_trim(path);
    if (!path.length)
        return wm_fail(p->err, WM_ERR_USAGE, "file: needs a path, as in file:indices.npy");
    form->kind = WM_FORM_FILE;
    form->name = wm_arena_text(&p->store->arena, path.start, path.length);
    return form->name ? WM_OK : wm_fail_memory(p->err);
}

/* texture = ("tex" | "texnorm") ":" shape ":" expression (":" buffer)? */
static wm_status parse_texture(parser *p, wm_span rest, wm_form *form)
{
    wm_span shape, bytes;
    if (!wm_expression_split(&rest, ':', &shape) || !wm_expression_split(&rest, ':', &bytes))
        return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' is not tex:WIDTHxHEIGHT:TEXEL_BYTES",
                       WM_SPAN_ARGS(form->text));
    form->kind = WM_FORM_TEXTURE;
    WM_TRY(wm_shape_parse(shape, p->store, &form->texels, p->err));
    WM_TRY(wm_size_parse(bytes, p->store, 1, WM_MOST_TEXEL_BYTES, &form->number, p->err));
    if (!rest.start)
        return WM_OK;
    wm_form *contents = wm_arena_alloc(&p->store->arena, 1, sizeof *contents);
    if (!contents)
        return wm_fail_memory(p->err);
    rest = wm_span_trim(rest);
    if (!wm_span_skip(&rest, "tex"))
        WM_TRY(parse_form(p, rest, contents));
    if (contents->kind < WM_FORM_POINTER || contents->offset)
        return wm_fail(
            p->err, WM_ERR_USAGE,
            "a texture's contents are buf, rand:, each:, file: or a list, with no offset");
    form->items = contents;
    form->count = 1;
    return WM_OK;
}

static const struct {
    const char *word;
    wm_form_kind kind;
    size_t fewest, most; /* fields, not counting a type */
    const char *usage;
} buffer_forms[] = {
    {"ptr", WM_FORM_POINTER, 0, 1, "ptr or ptr:BYTES"},
    {"buf", WM_FORM_ZEROS, 0, 1, "buf or buf:BYTES"},
    {"rand", WM_FORM_RANDOM, 2, 2,
     "rand:COUNT:MOD or rand:COUNT:MOD:TYPE, with a type such as i64"},
    {"each", WM_FORM_EACH, 2, 2, "each:TYPE:COUNT:EXPRESSION, with a type such as i32"},
};

/* buffer = word (":" (type | expression))* */
static wm_status parse_buffer(parser *p, size_t row, wm_span rest, wm_form *form)
{
    wm_span fields[MOST_FIELDS];
    size_t count = 0;
    for (wm_span field; count < MOST_FIELDS && wm_expression_split(&rest, ':', &field);) {
        if (buffer_forms[row].fewest && !form->type && wm_scalar_type(field))
            form->type = wm_scalar_type(field);
        else
            fields[count++] = field;
    }
    if (count < buffer_forms[row].fewest || count > buffer_forms[row].most)
        return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' is not %s", WM_SPAN_ARGS(form->text),
                       buffer_forms[row].usage);
    form->kind = buffer_forms[row].kind;
    if (count > 0)
        WM_TRY(parse_bytes(p, fields[0], &form->number));
    if (count < 2)
        return WM_OK;
    return form->kind == WM_FORM_RANDOM
               ? wm_size_parse(fields[1], p->store, 1, INT64_MAX, &form->detail, p->err)
               : wm_expression_parse(fields[1], p->store, &form->detail, p->err);
}

static wm_status parse_number(parser *p, wm_span text, wm_form *form)
{
    uint64_t bits = 0;
    form->kind = WM_FORM_NUMBER;
    form->is_huge = wm_parse_unsigned(text, &bits) && bits > INT64_MAX;
    if (!form->is_huge)
        return wm_expression_parse(text, p->store, &form->number, p->err);
    const wm_expression wrapped = {.kind = WM_EXPRESSION_NUMBER, .number.whole = (int64_t)bits};
    form->number = wm_arena_copy(&p->store->arena, &wrapped, 1, sizeof wrapped);
    return form->number ? WM_OK : wm_fail_memory(p->err);
}

/* plain = buffer | "null" | (type ":")? (items | expression) */
static wm_status parse_plain(parser *p, wm_span text, wm_form *form)
{
    wm_span rest = text, word;
    wm_expression_split(&rest, ':', &word);
    for (size_t row = 0; row < WM_ARRAY_LEN(buffer_forms); row++)
        if (wm_span_is(word, buffer_forms[row].word))
            return parse_buffer(p, row, rest, form);
    if (wm_span_is(text, "null") || wm_span_is(text, "nullptr") || wm_span_is(text, "none")) {
        form->kind = WM_FORM_NULL;
        return WM_OK;
    }
    if (rest.start && wm_identifier_length(word) == word.length) {
        form->type = wm_scalar_type(word);
        if (!form->type)
            return wm_fail(p->err, WM_ERR_USAGE,
                           "'%.*s:' starts no value; there are buf:, rand:, each:, file:, tex:, "
                           "ptr: and types such as i32: and f32:",
                           WM_SPAN_ARGS(word));
        text = wm_span_trim(rest);
    }
    return text.length && strchr("{[", text.start[0]) ? parse_items(p, text, form)
                                                      : parse_number(p, text, form);
}

/* form = alias | file | texture | plain ("@" expression)? */
static wm_status parse_form(parser *p, wm_span text, wm_form *form)
{
    form->text = text;
    if (!text.length)
        return wm_fail(p->err, WM_ERR_USAGE, "a value is missing");
    if (text.start[0] == '@')
        return parse_alias(p, text, form);
    wm_span rest = text, word;
    wm_expression_split(&rest, ':', &word);
    if (wm_span_is(word, "file"))
        return parse_file(p, rest, form);
    form->is_normalized = wm_span_is(word, "texnorm");
    if (form->is_normalized || wm_span_is(word, "tex"))
        return parse_texture(p, rest, form);
    rest = text;
    wm_expression_split(&rest, '@', &text);
    WM_TRY(parse_plain(p, text, form));
    if (rest.start && form->kind < WM_FORM_POINTER)
        return wm_fail(p->err, WM_ERR_USAGE, "in '%.*s', only a buffer can have an offset",
                       WM_SPAN_ARGS(form->text));
    return rest.start ? parse_bytes(p, rest, &form->offset) : WM_OK;
}

wm_status wm_argument_parse(const char *text, wm_expression_store *store, wm_argument *argument,
                            wm_error *err)
{
    *argument = (wm_argument){0};
    text = wm_arena_string(&store->arena, text);
    if (!text)
        return wm_fail_memory(err);
    const wm_span whole = wm_span_trim(wm_span_of(text));
    const size_t length = wm_source_name_length(whole);
    wm_span value = whole;
    if (take_label(&value, length)) {
        argument->name = wm_arena_text(&store->arena, whole.start, length);
        if (!argument->name)
            return wm_fail_memory(err);
    }
    parser p = {store, 0, err};
    const wm_status status = parse_form(&p, value, &argument->form);
    return status != WM_OK && argument->name ? wm_error_prefix(err, "%.60s: ", argument->name)
                                             : status;
}
