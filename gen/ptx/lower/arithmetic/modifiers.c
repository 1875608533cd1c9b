#include "gen/ptx/lower/arithmetic/modifiers.h"

static uint32_t place_among(const char *words, const char *word)
{
    const size_t wanted = strlen(word);
    for (uint32_t place = 0; *words; place++) {
        const size_t length = strcspn(words, " ");
        if (length == wanted && memcmp(words, word, length) == 0)
            return place;
        words += length + (words[length] == ' ');
    }
    return WM_NONE;
}

static bool take_word(const char *word, uint32_t allowed, wm_ptx_modifiers *modifiers)
{
#define AS_WORDS(id, words) words,
    static const char *const words[] = {WM_PTX_MODIFIER_GROUPS(AS_WORDS)};
    WM_FOR_EACH_BIT (group, allowed & ~modifiers->groups) {
        const uint32_t place = place_among(words[group], word);
        if (place != WM_NONE) {
            modifiers->groups |= 1U << group;
            modifiers->words[group] = (uint8_t)place;
            return true;
        }
    }
    return false;
}

bool wm_ptx_read_modifiers(const wm_ptx_instr *instr, uint32_t allowed, wm_ptx_modifiers *modifiers)
{
    *modifiers = (wm_ptx_modifiers){0};
    uint32_t understood = 0;
    for (uint32_t i = 0; i < WM_PTX_MOST_TYPES; i++)
        understood += instr->types[i] != WM_PTX_NO_TYPE;
    for (uint32_t i = 0; i < instr->modifier_count; i++)
        understood += take_word(instr->modifiers[i], allowed, modifiers);
    return understood == instr->modifier_count;
}
