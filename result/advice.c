#include "result/advice.h"

#define AS_KEY(id, key) key,
const char *const wm_edit_kind_names[WM_EDIT_KIND_COUNT] = {WM_EDIT_KINDS(AS_KEY)};
