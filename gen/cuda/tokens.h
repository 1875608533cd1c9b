/* Just enough of C++'s lexical rules to tell code from comments and strings. */
#ifndef WM_GEN_CUDA_TOKENS_H
#define WM_GEN_CUDA_TOKENS_H

#include "base/buffer.h"
#include "base/text.h"

/* Takes a word or number, a quoted literal, a newline or one other character from *rest. Spaces,
 * comments and spliced lines are passed over. The token is empty at the end. */
wm_span wm_cuda_next_token(wm_span *rest);
bool wm_cuda_is_name(wm_span token);
/* Compares in the exact letter case. */
bool wm_cuda_token_is(wm_span token, const char *text);
/* Appends what a string literal stands for. */
void wm_cuda_unquote(wm_span literal, wm_buffer *text);

#endif
