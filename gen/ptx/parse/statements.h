/* Line information points at one line, but a statement may take several. */
#ifndef WM_GEN_PTX_PARSE_STATEMENTS_H
#define WM_GEN_PTX_PARSE_STATEMENTS_H

#include "base/buffer.h"
#include "base/text.h"

/* Appends `line`, which lies in the C++ or Python `source`, with the few lines around it that go on
 * with it. They are trimmed and joined by spaces. */
void wm_ptx_join_statement(wm_span source, wm_span line, wm_buffer *statement);

#endif
