/* A line of any text above PTX. */
#ifndef WM_GEN_PTX_PARSE_TITLE_H
#define WM_GEN_PTX_PARSE_TITLE_H

#include "base/text.h"

/* The bytes up to the title's end, or 0. Only comments may stand between that and ".version". */
size_t wm_ptx_title_length(wm_span text);

#endif
