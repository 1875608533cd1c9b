/* Finding a kernel by any of its names. */
#include "gen/ptx/signature/declarator.h"
#include "gen/ptx/signature/demangle.h"
#include "gen/ptx/signature/tokens.h"

enum { MOST_LISTED = 24, LONGEST_SHOWN = 100, LIST_BYTES = 720 };

/* The parts of a name, without what may be spelled in several ways. */
typedef struct {
    const char *qualified, *arguments, *parameters;
} name_key;

typedef struct {
    const wm_ptx_function *entry;
    wm_cxx_name name;
    name_key key;
} kernel;

typedef struct {
    kernel *kernels;
    size_t count;
    wm_arena arena;
    bool failed; /* for lack of memory */
} catalogue;

static const char *keep(catalogue *c, wm_buffer *text)
{
    const char *kept = wm_arena_text(&c->arena, text->bytes, text->length);
    c->failed |= !kept || text->failed;
    wm_buffer_free(text);
    return kept ? kept : "";
}

/* Tools print 16 as 16u or (int)16, and true as (bool)1. */
static void add_normalized(wm_buffer *key, wm_span text)
{
    bool after_unsigned = false;
    bool starts_value = false;
    for (wm_scanner s = wm_scan(text, false); !wm_scan_done(&s); wm_scan_next(&s)) {
        if (starts_value && wm_scan_at(&s, "("))
            wm_scan_group(&s);
        wm_span token = wm_scan_at(&s, "true")     ? wm_span_of("1")
                        : wm_scan_at(&s, "false")  ? wm_span_of("0")
                        : wm_scan_at(&s, "size_t") ? wm_span_of("unsignedlong")
                                                   : s.token;
        while (token.length > 1 && wm_is_digit(*token.start) &&
               strchr("uUlL", token.start[token.length - 1]))
            token.length--;
        if (!wm_scan_at(&s, "const") && !(after_unsigned && wm_scan_at(&s, "int")))
            wm_buffer_add(key, token.start, token.length);
        after_unsigned = wm_scan_at(&s, "unsigned");
        starts_value = wm_scan_at_any(&s, "< ,");
    }
}

static const char *normalize(catalogue *c, wm_span text)
{
    wm_buffer key = {0};
    add_normalized(&key, text);
    return keep(c, &key);
}

static const char *normalize_parameters(catalogue *c, wm_span parameters)
{
    wm_buffer types = {0};
    wm_scanner s = wm_scan(parameters, false);
    wm_buffer_text(&types, parameters.length ? "(" : "");
    for (s = wm_scan(wm_scan_group(&s), false); !wm_scan_done(&s);) {
        wm_declarator_spell(wm_scan_item(&s, ","), &types);
        wm_buffer_text(&types, ";");
    }
    const char *spelled = keep(c, &types);
    return strcmp(spelled, "(void;") == 0 ? "(" : normalize(c, wm_span_of(spelled));
}

static name_key key_of(catalogue *c, wm_cxx_name name)
{
    return (name_key){normalize(c, name.qualified), normalize(c, name.arguments),
                      normalize_parameters(c, name.parameters)};
}

/* Whether the symbol has the word that `plain` starts with, as that of any such kernel does. */
static bool may_be_called(const wm_ptx_function *function, wm_span plain)
{
    const size_t length = wm_identifier_length(plain);
    return !plain.start || memmem(function->name, strlen(function->name), plain.start, length);
}

/* Of the kernels that may be called `plain`, or of all if that is empty. A sweep can name many of a
 * file's kernels, and demangling all for each would cost the product. */
static catalogue catalogue_of(const wm_ptx_module *module, wm_span plain)
{
    catalogue c = {0};
    c.kernels = wm_arena_alloc(&c.arena, module->functions.count, sizeof *c.kernels);
    c.failed = !c.kernels;
    for (size_t i = 0; c.kernels && i < module->functions.count; i++) {
        const wm_ptx_function *function = &module->functions.items[i];
        if (!function->is_entry || !function->has_body || !may_be_called(function, plain))
            continue;
        kernel *added = &c.kernels[c.count++];
        added->entry = function;
        c.failed |= !wm_cxx_name_demangle(function->name, &c.arena, &added->name);
        added->key = key_of(&c, added->name);
    }
    return c;
}

typedef enum { FITS_NOT, FITS_IN_PART, FITS_IN_FULL, FITS_AS_SYMBOL } fit;

/* Those that have defaults may be left out: <half> fits <half,1>. */
static bool starts_arguments(const char *wanted, const char *all)
{
    const size_t length = strlen(wanted) - strlen(">");
    return strncmp(wanted, all, length) == 0 && all[length] == ',';
}

static fit fit_of(const kernel *k, wm_span wanted, name_key key)
{
    if (wm_span_equal(wanted, wm_span_of(k->entry->name)))
        return FITS_AS_SYMBOL;
    const char *own = k->key.qualified;
    if (strlen(own) < strlen(key.qualified))
        return FITS_NOT;
    const size_t outer = strlen(own) - strlen(key.qualified);
    const bool same_arguments = strcmp(key.arguments, k->key.arguments) == 0;
    if (strcmp(own + outer, key.qualified) != 0 || (outer && own[outer - 1] != ':') ||
        (*key.arguments && !same_arguments && !starts_arguments(key.arguments, k->key.arguments)) ||
        (*key.parameters && *k->key.parameters && strcmp(key.parameters, k->key.parameters) != 0))
        return FITS_NOT;
    return !outer && same_arguments ? FITS_IN_FULL : FITS_IN_PART;
}

typedef struct {
    const kernel **items;
    size_t count;
} choices;

/* The kernels that fit best; all of them for NULL. "NAME#2" is the second that fits NAME at all. */
static choices find(catalogue *c, const char *wanted)
{
    choices found = {wm_arena_alloc(&c->arena, c->count, sizeof *found.items), 0};
    wm_span name = wm_span_of(wanted ? wanted : "");
    uint64_t position = 0;
    const char *hash = strrchr(name.start, '#');
    if (hash && wm_parse_unsigned(wm_span_of(hash + 1), &position))
        name.length = (size_t)(hash - name.start);
    name = wm_span_trim(name);
    const name_key key = key_of(c, wm_cxx_name_split(name));
    const bool is_numbered = name.length && position;
    fit best = FITS_IN_PART;
    c->failed |= !found.items;
    for (size_t i = 0; found.items && i < c->count; i++) {
        const fit got = wanted ? fit_of(&c->kernels[i], name, key) : FITS_IN_PART;
        if (got > best && !is_numbered) {
            best = got;
            found.count = 0;
        }
        if (got >= best && (!is_numbered || (position && !--position)))
            found.items[found.count++] = &c->kernels[i];
    }
    return found;
}

static bool chooses(catalogue *c, const char *name, const kernel *k)
{
    const choices found = find(c, name);
    return found.count == 1 && found.items[0] == k;
}

static const char *join(catalogue *c, wm_span name, wm_span arguments, wm_span parameters)
{
    wm_buffer text = {0};
    wm_buffer_add(&text, name.start, name.length);
    wm_buffer_add(&text, arguments.start, arguments.length);
    wm_buffer_add(&text, parameters.start, parameters.length);
    return keep(c, &text);
}

/* Names of templates can run to pages, and then a number tells them apart. */
static const char *shortest_name(catalogue *c, const kernel *k)
{
    const wm_span none = {0};
    const char *plain = join(c, k->name.plain, none, none);
    if (chooses(c, plain, k))
        return plain;
    for (uint32_t parts = 1; parts < 8; parts++) {
        const char *name =
            join(c, parts & 2 ? k->name.qualified : k->name.plain,
                 parts & 1 ? k->name.arguments : none, parts & 4 ? k->name.parameters : none);
        if (strlen(name) <= LONGEST_SHOWN && chooses(c, name, k))
            return name;
    }
    const name_key key = {normalize(c, k->name.plain), "", ""};
    size_t position = 0;
    for (const kernel *other = c->kernels; other <= k; other++)
        position += fit_of(other, k->name.plain, key) != FITS_NOT;
    const char *numbered = wm_arena_printf(&c->arena, "%s#%zu", plain, position);
    c->failed |= !numbered;
    return numbered ? numbered : "";
}

const char *wm_ptx_kernel_name(const wm_ptx_module *module, const wm_ptx_function *entry,
                               wm_arena *arena)
{
    wm_cxx_name own;
    if (!wm_cxx_name_demangle(entry->name, arena, &own))
        return NULL;
    catalogue c = catalogue_of(module, may_be_called(entry, own.plain) ? own.plain : (wm_span){0});
    const char *name = entry->name;
    for (size_t i = 0; i < c.count; i++)
        if (c.kernels[i].entry == entry)
            name = shortest_name(&c, &c.kernels[i]);
    name = c.failed ? NULL : wm_arena_string(arena, name);
    wm_arena_free(&c.arena);
    return name;
}

static const char *list(catalogue *c, choices found)
{
    wm_buffer text = {0};
    size_t shown = 0;
    for (; shown < WM_MIN(found.count, MOST_LISTED); shown++) {
        const char *name = shortest_name(c, found.items[shown]);
        if (shown && text.length + strlen(name) > LIST_BYTES)
            break;
        wm_buffer_printf(&text, "\n  %s", name);
    }
    if (shown < found.count)
        wm_buffer_printf(&text, "\n  and %zu more", found.count - shown);
    return keep(c, &text);
}

/* If only template arguments or the like are amiss, the kernels of that name are the choices. */
static wm_status fail_unknown(catalogue *c, const char *file, const char *wanted, wm_error *err)
{
    const wm_span none = {0};
    wm_suggestion suggestion = {.typed = wm_cxx_name_split(wm_span_of(wanted)).plain};
    choices near = find(c, join(c, suggestion.typed, none, none));
    for (size_t i = 0; !near.count && i < c->count; i++)
        wm_suggestion_consider(&suggestion, join(c, c->kernels[i].name.plain, none, none));
    if (!near.count)
        near = find(c, NULL);
    if (suggestion.best)
        return wm_fail(err, WM_ERR_USAGE, "%s has no kernel '%.100s'; did you mean '%s'? It has:%s",
                       file, wanted, suggestion.best, list(c, near));
    return wm_fail(err, WM_ERR_USAGE, "%s has no kernel '%.100s'; give --kernel one of:%s", file,
                   wanted, list(c, near));
}

static wm_status choose(catalogue *c, const char *file, const char *wanted,
                        const wm_ptx_function **entry, wm_error *err)
{
    if (!c->count)
        return wm_fail(err, WM_ERR_USAGE,
                       "%s has no kernel; a template needs to be launched or instantiated, as in "
                       "'template __global__ void k<16>(float *);'",
                       file);
    const choices found = find(c, wanted);
    if (found.count == 1) {
        *entry = found.items[0]->entry;
        return WM_OK;
    }
    if (!wanted)
        return wm_fail(err, WM_ERR_USAGE, "%s has %zu kernels; choose one with --kernel:%s", file,
                       found.count, list(c, found));
    if (!found.count)
        return fail_unknown(c, file, wanted, err);
    return wm_fail(err, WM_ERR_USAGE, "'%.100s' fits %zu kernels of %s; give --kernel one of:%s",
                   wanted, found.count, file, list(c, found));
}

static wm_status choose_among(const wm_ptx_module *module, wm_span plain, const char *wanted,
                              const wm_ptx_function **entry, wm_error *err)
{
    catalogue c = catalogue_of(module, plain);
    const wm_status status = choose(&c, module->file, wanted, entry, err);
    wm_arena_free(&c.arena);
    return c.failed ? wm_fail_memory(err) : status;
}

wm_status wm_ptx_choose_kernel(const wm_ptx_module *module, const char *wanted,
                               const wm_ptx_function **entry, wm_error *err)
{
    const wm_span plain = wm_cxx_name_split(wm_span_trim(wm_span_of(wanted ? wanted : ""))).plain;
    const wm_status status = choose_among(module, plain, wanted, entry, err);
    /* A refusal lists other kernels. */
    return status == WM_ERR_USAGE ? choose_among(module, (wm_span){0}, wanted, entry, err) : status;
}
