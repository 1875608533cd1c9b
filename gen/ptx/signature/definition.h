/* A function's list of parameters, found in its source. */
#ifndef WM_GEN_PTX_SIGNATURE_DEFINITION_H
#define WM_GEN_PTX_SIGNATURE_DEFINITION_H

#include "base/text.h"

/* Each finds the definition of `name` that is nearest to `line`, and leaves what is between its
 * parentheses in *parameters. */
bool wm_definition_in_cuda(wm_span source, wm_span name, uint32_t line, wm_span *parameters);
bool wm_definition_in_python(wm_span source, wm_span name, uint32_t line, wm_span *parameters);

#endif
