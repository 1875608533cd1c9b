#include "base/terms.h"

#define AS_NAME(id, name) name,
const char *const wm_space_names[WM_SPACE_COUNT] = {WM_SPACES(AS_NAME)};
const char *const wm_op_names[WM_OP_COUNT] = {WM_OPS(AS_NAME)};
const char *const wm_note_kind_names[WM_NOTE_KIND_COUNT] = {WM_NOTE_KINDS(AS_NAME)};

uint32_t wm_term_find(const char *const *names, uint32_t count, wm_span word)
{
    uint32_t at = 0;
    while (at < count && !wm_span_is(word, names[at]))
        at++;
    return at;
}
