/* Parameters as C++ declares them. The mangled name has their true types, without typedefs or
 * template parameters; the source has their names, and is all there is for extern "C". */
#include <stdlib.h>

#include "base/utf8.h"
#include "gen/ptx/parse/sources.h"
#include "gen/ptx/signature/declared.h"
#include "gen/ptx/signature/definition.h"
#include "gen/ptx/signature/demangle.h"
#include "gen/ptx/signature/structs.h"
#include "gen/ptx/signature/tokens.h"

enum { MOST_HEADERS = 16, MOST_STRUCTS = 16, LONGEST_TYPE = 80 };

typedef struct {
    const wm_ptx_body *body;
    wm_arena *arena;
    wm_buffer source;           /* for structs: the kernel's file and its headers */
    wm_span *mangled, *written; /* by parameter; empty where unknown */
    bool is_template;
    uint32_t structs;
} reader;

static const wm_ptx_variable *variable_of(const reader *r, uint32_t parameter)
{
    return &r->body->variables.items[parameter].declared;
}

/* A parameter that is declared as an array is a pointer. */
static wm_ptx_field field_passed(wm_declarator declared)
{
    declared.is_pointer |= declared.extents.length != 0;
    return wm_ptx_field_of(&declared);
}

/* A source that was edited since, or that has #if in the list, may not be what was compiled. */
static bool fits(const wm_ptx_variable *variable, wm_span text)
{
    const uint32_t bytes = field_passed(wm_declarator_read(text)).bytes;
    return !bytes || bytes == variable->bytes;
}

/* Leaves `items` empty unless the list agrees with the PTX. */
static void split(const reader *r, wm_span list, wm_span *items)
{
    const uint32_t count = r->body->entry->param_count;
    wm_scanner s = wm_scan(list, false);
    bool agrees = true;
    for (uint32_t i = 0; i < count && agrees; i++) {
        items[i] = wm_scan_item(&s, ",");
        agrees = items[i].length && fits(variable_of(r, i), items[i]);
    }
    if (!agrees || !wm_scan_done(&s))
        memset(items, 0, count * sizeof *items);
}

/* Structs are often defined in a header that the kernel's file includes with quotes. */
static void add_headers(const char *path, wm_span own, wm_buffer *source, wm_error *failure)
{
    wm_buffer name = {0};
    wm_buffer found = {0};
    wm_buffer header = {0};
    uint32_t headers = 0;
    wm_buffer_add(source, own.start, own.length);
    for (wm_span line; headers < MOST_HEADERS && wm_span_split(&own, "\n", &line);) {
        wm_span piece;
        line = wm_span_trim(line);
        if (!wm_span_skip(&line, "#include") || !wm_span_split(&line, "\"", &piece) ||
            !wm_span_split(&line, "\"", &piece))
            continue;
        headers++;
        wm_buffer_clear(&name);
        wm_buffer_add(&name, piece.start, piece.length);
        if (wm_ptx_source_find(path, wm_buffer_view(&name), &found, &header, failure))
            wm_buffer_printf(source, "\n%s", wm_buffer_view(&header));
    }
    source->failed |= name.failed || found.failed || header.failed;
    wm_buffer_free(&name);
    wm_buffer_free(&found);
    wm_buffer_free(&header);
}

static const char *spell(const reader *r, wm_span text)
{
    wm_buffer type = {0};
    wm_declarator_spell(text, &type);
    char *kept = wm_arena_printf(r->arena, "%.*s%s", LONGEST_TYPE, wm_buffer_view(&type),
                                 type.length > LONGEST_TYPE ? "..." : "");
    if (kept)
        wm_utf8_make_printable(kept, false);
    const bool failed = type.failed;
    wm_buffer_free(&type);
    return failed ? NULL : kept;
}

static bool keep_fields(const reader *r, wm_ptx_parameter *parameter, const wm_ptx_field *fields,
                        size_t count)
{
    parameter->fields = wm_arena_copy(r->arena, fields, count, sizeof *fields);
    parameter->field_count = (uint32_t)count;
    return parameter->fields != NULL;
}

static bool declare_struct(reader *r, wm_ptx_parameter *parameter, wm_span name)
{
    wm_ptx_fields fields = {0};
    const wm_span source = {r->source.bytes, r->source.length};
    const bool is_simple = ++r->structs <= MOST_STRUCTS &&
                           wm_ptx_struct_fields(source, name, parameter->bytes, &fields);
    const bool ok = !is_simple || keep_fields(r, parameter, fields.items, fields.count);
    free(fields.items);
    return ok;
}

static bool declare(reader *r, uint32_t index, wm_ptx_parameter *parameter)
{
    const wm_span mangled = r->mangled[index];
    const wm_span written = r->written[index];
    const wm_declarator named = wm_declarator_read(written);
    if (!mangled.length && !written.length)
        return true;
    if (named.name.length) {
        char *name = wm_arena_text(r->arena, named.name.start, named.name.length);
        if (!name)
            return false;
        wm_utf8_make_printable(name, false);
        parameter->name = name;
    }
    const bool trust_mangled = mangled.length && !named.is_texture;
    parameter->type =
        spell(r, !written.length || (r->is_template && trust_mangled) ? mangled : written);
    if (!parameter->type)
        return false;
    const wm_declarator declared = trust_mangled ? wm_declarator_read(mangled) : named;
    const wm_ptx_field field = field_passed(declared);
    if (field.bytes) {
        parameter->role = field.role;
        return keep_fields(r, parameter, &field, 1);
    }
    return parameter->role != WM_PTX_ROLE_STRUCT || declare_struct(r, parameter, declared.base);
}

static bool takes_struct(const wm_ptx_parameter *parameters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (parameters[i].role == WM_PTX_ROLE_STRUCT)
            return true;
    return false;
}

static bool read_declarations(reader *r, wm_cxx_name name, wm_ptx_parameter *parameters,
                              wm_error *failure)
{
    const wm_ptx_function *entry = r->body->entry;
    wm_scanner list = wm_scan(name.parameters, false);
    wm_buffer own = {0};
    wm_span written;
    split(r, wm_scan_group(&list), r->mangled);
    if (entry->source && !wm_ptx_source_is_python(entry->source) &&
        wm_ptx_source_read(entry->source, &own, failure)) {
        const wm_span text = wm_buffer_span(&own);
        const uint32_t line = r->body->module->locations.items[entry->location].line;
        if (wm_definition_in_cuda(text, name.plain, line, &written))
            split(r, written, r->written);
        if (takes_struct(parameters, entry->param_count))
            add_headers(entry->source, text, &r->source, failure);
    }
    bool ok = !own.failed && !r->source.failed;
    for (uint32_t i = 0; ok && i < entry->param_count; i++)
        ok = declare(r, i, &parameters[i]);
    wm_buffer_free(&own);
    return ok;
}

bool wm_ptx_declared_in_cuda(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_arena *arena,
                             wm_error *failure)
{
    const uint32_t count = body->entry->param_count;
    wm_arena scratch = {0};
    wm_cxx_name name;
    reader r = {.body = body,
                .arena = arena,
                .mangled = wm_arena_alloc(&scratch, count, sizeof *r.mangled),
                .written = wm_arena_alloc(&scratch, count, sizeof *r.written)};
    bool ok = r.mangled && r.written && wm_cxx_name_demangle(body->entry->name, &scratch, &name);
    r.is_template = ok && name.arguments.length;
    ok = ok && read_declarations(&r, name, parameters, failure);
    wm_buffer_free(&r.source);
    wm_arena_free(&scratch);
    return ok;
}
