#include "gen/ptx/instr.h"

const char *wm_ptx_type_suffix(wm_ptx_type type)
{
#define AS_SUFFIX(id, suffix, bits) suffix,
    static const char *const suffixes[] = {"", WM_PTX_TYPES(AS_SUFFIX)};
    return suffixes[type];
}

static wm_ptx_type type_named(const char *word)
{
    for (uint32_t type = 1; type < WM_PTX_TYPE_COUNT; type++)
        if (strcmp(word, wm_ptx_type_suffix((wm_ptx_type)type)) == 0)
            return (wm_ptx_type)type;
    return WM_PTX_NO_TYPE;
}

static wm_ptx_space space_named(const char *word)
{
    static const char *const names[] = {"", "global", "shared", "local", "const", "param"};
    const size_t length = strcspn(word, ":");
    for (uint32_t space = 1; space < WM_PTX_SPACE_COUNT; space++)
        if (strlen(names[space]) == length && memcmp(word, names[space], length) == 0)
            return (wm_ptx_space)space;
    return WM_PTX_GENERIC;
}

static void sort_modifiers(wm_ptx_instr *instr)
{
    uint32_t types = 0;
    uint32_t spaces = 0;
    memset(instr->types, 0, sizeof instr->types);
    memset(instr->spaces, 0, sizeof instr->spaces);
    instr->vector = 1;
    for (uint32_t i = 0; i < instr->modifier_count; i++) {
        const char *word = instr->modifiers[i];
        const wm_ptx_type type = type_named(word);
        const wm_ptx_space space = space_named(word);
        if (type != WM_PTX_NO_TYPE && types < WM_ARRAY_LEN(instr->types))
            instr->types[types++] = type;
        else if (space != WM_PTX_GENERIC && spaces < WM_ARRAY_LEN(instr->spaces))
            instr->spaces[spaces++] = space;
        else if (word[0] == 'v' && word[1] && strchr("248", word[1]) && !word[2])
            instr->vector = (uint32_t)(word[1] - '0');
    }
}

bool wm_ptx_name_instr(wm_ptx_instr *instr, wm_span mnemonic, wm_arena *arena)
{
    size_t dots = 0;
    for (size_t i = 0; i < mnemonic.length; i++)
        dots += mnemonic.start[i] == '.';
    char *words = wm_arena_text(arena, mnemonic.start, mnemonic.length);
    const char **modifiers = wm_arena_alloc(arena, dots, sizeof *modifiers);
    instr->mnemonic = wm_arena_text(arena, mnemonic.start, mnemonic.length);
    if (!words || !modifiers || !instr->mnemonic)
        return false;
    instr->name = words;
    instr->modifiers = modifiers;
    instr->modifier_count = 0;
    for (char *dot = strchr(words, '.'); dot; dot = strchr(dot + 1, '.')) {
        *dot = '\0';
        modifiers[instr->modifier_count++] = dot + 1;
    }
    sort_modifiers(instr);
    return true;
}

bool wm_ptx_among(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}
