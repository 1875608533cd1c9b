/* A kernel's name in C++. */
#ifndef WM_GEN_PTX_SIGNATURE_DEMANGLE_H
#define WM_GEN_PTX_SIGNATURE_DEMANGLE_H

#include "base/arena.h"
#include "base/text.h"

/* Of "void ns::k<16>(float *)". The last two have their brackets, or are empty. */
typedef struct {
    wm_span qualified;  /* ns::k */
    wm_span plain;      /* k */
    wm_span arguments;  /* <16> */
    wm_span parameters; /* (float *) */
} wm_cxx_name;

/* Of a name as it is written in a source, by a tool or by the user. */
wm_cxx_name wm_cxx_name_split(wm_span text);
/* A symbol that cannot be demangled has only a plain name. False without memory. */
bool wm_cxx_name_demangle(const char *symbol, wm_arena *arena, wm_cxx_name *name);

#endif
