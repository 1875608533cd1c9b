/* Makes clang copy a struct in the widest pieces that its alignment allows, as nvcc does. */
#ifndef WM_GEN_CUDA_COPIES_H
#define WM_GEN_CUDA_COPIES_H

#include "base/buffer.h"
#include "base/text.h"

/* Appends `ir`, which is LLVM's text before any optimisation, with its copies rewritten. */
void wm_clang_widen_copies(wm_span ir, wm_buffer *widened);

#endif
