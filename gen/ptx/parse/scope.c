#include "gen/ptx/parse/scope.h"

#include <stdlib.h>

#include "base/hash.h"

enum { LONGEST_RANGE_INDEX = 19 /* digits */ };

/* A name's declarations, innermost first. Those of name<N> are kept apart. */
typedef struct {
    struct symbol *single, *range;
    UT_hash_handle hh;
} name_entry;

typedef struct symbol {
    wm_ptx_meaning meaning;
    uint32_t depth, line;
    struct symbol **slot, *shadowed;
} symbol;

/* One name of a range, once it is in use. */
typedef struct {
    struct member_key {
        const symbol *range;
        uint64_t index;
    } key;
    wm_ptx_operand operand;
    UT_hash_handle hh;
} member;

/* A placeholder is a label with a `name` of `count` characters, and its line in `index`. */
typedef struct {
    wm_ptx_operand *placeholder;
    bool may_be_list;
} reference;

struct wm_ptx_names {
    name_entry *entries;
    member *members;
    WM_VECTOR(symbol *) symbols;
    WM_VECTOR(reference) placeholders;
    struct {
        size_t symbols, placeholders;
    } starts[WM_PTX_MOST_NESTING + 1];
    uint32_t depth;
};

wm_ptx_names *wm_ptx_names_make(void)
{
    return calloc(1, sizeof(wm_ptx_names));
}

void wm_ptx_names_free(wm_ptx_names *names)
{
    if (!names)
        return;
    HASH_CLEAR(hh, names->entries);
    HASH_CLEAR(hh, names->members);
    free(names->symbols.items);
    free(names->placeholders.items);
    free(names);
}

static name_entry *find_entry(const wm_ptx_names *names, wm_span name)
{
    name_entry *entry = NULL;
    HASH_FIND(hh, names->entries, name.start, (uint32_t)name.length, entry);
    return entry;
}

static symbol *find_single(const wm_ptx_names *names, wm_span name)
{
    const name_entry *entry = find_entry(names, name);
    return entry ? entry->single : NULL;
}

static name_entry *intern_entry(wm_ptx_parser *p, wm_span name)
{
    name_entry *entry = find_entry(p->names, name);
    if (entry || !(entry = wm_arena_alloc(&p->scratch, 1, sizeof *entry)))
        return entry;
    HASH_ADD_KEYPTR(hh, p->names->entries, name.start, (uint32_t)name.length, entry);
    return WM_HASH_ADDED(entry) ? entry : NULL;
}

void wm_ptx_declare(wm_ptx_parser *p, wm_ptx_token name, const wm_ptx_meaning *meaning)
{
    if (p->failed || wm_ptx_spells(name.text, "_"))
        return;
    name_entry *entry = intern_entry(p, name.text);
    symbol *added = wm_arena_alloc(&p->scratch, 1, sizeof *added);
    if (!entry || !added) {
        wm_ptx_allocated(p, false);
        return;
    }
    symbol **slot = meaning->range ? &entry->range : &entry->single;
    if (*slot && (*slot)->depth == p->names->depth)
        wm_ptx_reject(p, name.line, "'%.*s' was already declared on line %u",
                      WM_SPAN_ARGS(name.text), (*slot)->line);
    *added = (symbol){*meaning, p->names->depth, name.line, slot, *slot};
    if (wm_ptx_allocated(p, WM_PUSH(p->names->symbols, added)))
        *slot = added;
}

wm_ptx_meaning *wm_ptx_declared_here(wm_ptx_parser *p, wm_span name)
{
    symbol *found = find_single(p->names, name);
    return found && found->depth == p->names->depth ? &found->meaning : NULL;
}

wm_ptx_operand wm_ptx_add_variable(wm_ptx_parser *p, const wm_ptx_variable *variable)
{
    const uint32_t index = (uint32_t)p->module->variables.count;
    if (!wm_ptx_allocated(p, WM_PUSH(p->module->variables, *variable)))
        return (wm_ptx_operand){0};
    return (wm_ptx_operand){.kind = WM_PTX_VARIABLE, .index = index};
}

static wm_ptx_operand add_register(wm_ptx_parser *p, wm_ptx_type type)
{
    const uint32_t index = (uint32_t)p->registers.count;
    wm_ptx_allocated(p, WM_PUSH(p->registers, type));
    return (wm_ptx_operand){.kind = WM_PTX_REGISTER, .index = index};
}

static wm_ptx_operand number(wm_ptx_parser *p, const wm_ptx_meaning *meaning, wm_span name)
{
    if (!meaning->is_register) {
        wm_ptx_variable variable = meaning->variable;
        variable.name = wm_ptx_keep_text(p, name);
        return wm_ptx_add_variable(p, &variable);
    }
    const wm_ptx_operand first = add_register(p, meaning->variable.type);
    for (uint32_t lane = 1; lane < meaning->lanes; lane++)
        add_register(p, meaning->variable.type);
    return first;
}

/* The innermost declaration that covers `name`. Any of its last digits may be a range's index. */
static symbol *find_symbol(const wm_ptx_names *names, wm_span name, uint64_t *index)
{
    symbol *best = find_single(names, name);
    uint64_t value = 0;
    uint64_t weight = 1;
    for (size_t digits = 1; digits < name.length && digits <= LONGEST_RANGE_INDEX; digits++) {
        const wm_span prefix = {name.start, name.length - digits};
        const char digit = name.start[prefix.length];
        if (digit < '0' || digit > '9')
            break;
        value += (uint64_t)(digit - '0') * weight;
        weight *= 10;
        const name_entry *entry = find_entry(names, prefix);
        symbol *range = entry ? entry->range : NULL;
        while (range && value >= range->meaning.range)
            range = range->shadowed;
        if (range && (!best || range->depth > best->depth)) {
            best = range;
            *index = value;
        }
    }
    return best;
}

/* Where the operand for one name of a range is remembered. NULL without memory. */
static wm_ptx_operand *member_operand(wm_ptx_parser *p, const symbol *range, uint64_t index)
{
    struct member_key key;
    memset(&key, 0, sizeof key);
    key.range = range;
    key.index = index;
    const uint32_t hash = (uint32_t)(wm_hash_add((uintptr_t)range * WM_GOLDEN, index) >> 32);
    member *found = NULL;
    HASH_FIND_BYHASHVALUE(hh, p->names->members, &key, sizeof key, hash, found);
    if (found)
        return &found->operand;
    if (!(found = wm_arena_alloc(&p->scratch, 1, sizeof *found)))
        return NULL;
    found->key = key;
    HASH_ADD_BYHASHVALUE(hh, p->names->members, key, sizeof key, hash, found);
    return WM_HASH_ADDED(found) ? &found->operand : NULL;
}

static wm_ptx_operand whole_vector(wm_ptx_parser *p, wm_ptx_operand first, uint32_t lanes)
{
    wm_ptx_operand *items = wm_arena_alloc(&p->module->arena, lanes, sizeof *items);
    if (!wm_ptx_allocated(p, items))
        return first;
    for (uint32_t lane = 0; lane < lanes; lane++, first.index++)
        items[lane] = first;
    return (wm_ptx_operand){.kind = WM_PTX_VECTOR, .count = lanes, .items = items};
}

/* `part` is what follows the dot: a vector's x, y, z or w, or a video instruction's selector. */
static wm_ptx_operand select_part(wm_ptx_parser *p, wm_ptx_operand first, uint32_t lanes,
                                  wm_span part, wm_ptx_token name)
{
    static const char letters[] = "xyzwrgba";
    if (!part.length)
        return lanes > 1 ? whole_vector(p, first, lanes) : first;
    const char *letter = part.length == 1 ? strchr(letters, *part.start) : NULL;
    if (letter && lanes > 1 && (uint32_t)(letter - letters) % 4 < lanes)
        first.index += (uint32_t)(letter - letters) % 4;
    else if (!letter && lanes == 1 && first.kind == WM_PTX_REGISTER && strchr("bh", *part.start))
        first.name = wm_ptx_keep_text(p, part);
    else
        wm_ptx_reject(p, name.line, "'%.*s' names a part that its declaration does not have",
                      WM_SPAN_ARGS(name.text));
    return first;
}

wm_ptx_operand wm_ptx_look_up(wm_ptx_parser *p, wm_ptx_token name)
{
    const char *dot = memchr(name.text.start, '.', name.text.length);
    const wm_span base = {name.text.start,
                          dot ? (size_t)(dot - name.text.start) : name.text.length};
    uint64_t index = 0;
    symbol *found = find_symbol(p->names, base, &index);
    if (!found || (!found->meaning.is_register && !found->meaning.variable.name))
        return (wm_ptx_operand){.kind = WM_PTX_LABEL,
                                .name = name.text.start,
                                .count = (uint32_t)name.text.length,
                                .index = name.line};
    wm_ptx_operand *operand =
        found->meaning.range ? member_operand(p, found, index) : &found->meaning.operand;
    if (!wm_ptx_allocated(p, operand) || !operand)
        return (wm_ptx_operand){0};
    if (operand->kind == WM_PTX_NOTHING)
        *operand = number(p, &found->meaning, base);
    const wm_span part =
        dot ? (wm_span){dot + 1, name.text.length - base.length - 1} : (wm_span){0};
    return select_part(p, *operand, found->meaning.is_register ? found->meaning.lanes : 1, part,
                       name);
}

void wm_ptx_settle_later(wm_ptx_parser *p, wm_ptx_operand *operand, bool may_be_list)
{
    if (operand->kind == WM_PTX_LABEL && operand->name)
        wm_ptx_allocated(p, WM_PUSH(p->names->placeholders, (reference){operand, may_be_list}));
}

/* What a name that no function's scope declares stands for. */
static wm_ptx_operand settle_in_module(wm_ptx_parser *p, wm_span name, uint32_t line)
{
    const symbol *found = find_single(p->names, name);
    if (found)
        return found->meaning.operand;
    if (*name.start != '%')
        wm_ptx_reject(p, line,
                      "'%.*s' is not declared; expected a register, a variable, a label "
                      "or a function",
                      WM_SPAN_ARGS(name));
    return (wm_ptx_operand){.kind = WM_PTX_SPECIAL, .name = wm_ptx_keep_text(p, name)};
}

/* False if that is left to an outer scope. */
static bool settle(wm_ptx_parser *p, reference use)
{
    wm_ptx_operand *placeholder = use.placeholder;
    const wm_span name = {placeholder->name, placeholder->count};
    wm_ptx_operand meant;
    if (p->names->depth) {
        const wm_ptx_meaning *meaning = wm_ptx_declared_here(p, name);
        if (!meaning)
            return false;
        meant = meaning->operand;
        if (meaning->is_register || meaning->variable.name)
            wm_ptx_reject(p, placeholder->index, "'%.*s' is used before it is declared",
                          WM_SPAN_ARGS(name));
    } else {
        meant = settle_in_module(p, name, placeholder->index);
    }
    if (placeholder->bits && meant.kind != WM_PTX_VARIABLE)
        wm_ptx_reject(p, placeholder->index, "'%.*s' has an offset, but is not a variable",
                      WM_SPAN_ARGS(name));
    if (meant.kind == WM_PTX_LIST && !use.may_be_list)
        wm_ptx_reject(p, placeholder->index, "'%.*s' is a list of targets; expected one value",
                      WM_SPAN_ARGS(name));
    meant.bits = placeholder->bits;
    meant.negated = placeholder->negated;
    *placeholder = meant;
    return true;
}

void wm_ptx_scope_open(wm_ptx_parser *p)
{
    wm_ptx_names *names = p->names;
    if (names->depth == WM_PTX_MOST_NESTING) {
        wm_ptx_reject(p, p->last_line, "scopes are nested more than %d deep", WM_PTX_MOST_NESTING);
        return;
    }
    names->depth++;
    names->starts[names->depth].symbols = names->symbols.count;
    names->starts[names->depth].placeholders = names->placeholders.count;
}

void wm_ptx_scope_close(wm_ptx_parser *p)
{
    wm_ptx_names *names = p->names;
    if (p->failed)
        return;
    size_t left = names->starts[names->depth].placeholders;
    for (size_t i = left; i < names->placeholders.count; i++)
        if (!settle(p, names->placeholders.items[i]))
            names->placeholders.items[left++] = names->placeholders.items[i];
    names->placeholders.count = left;
    while (names->symbols.count > names->starts[names->depth].symbols) {
        const symbol *gone = names->symbols.items[--names->symbols.count];
        *gone->slot = gone->shadowed;
    }
    names->depth -= names->depth != 0;
}
