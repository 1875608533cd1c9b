/* What the text of clang's IR says about the operands of a copy. */
#ifndef WM_GEN_CUDA_IR_FACTS_H
#define WM_GEN_CUDA_IR_FACTS_H

#include "base/text.h"
#include "base/vector.h"

typedef WM_VECTOR(bool) wm_clang_numbers;

/* Zeroed, it knows nothing. Running out of memory is remembered. */
typedef struct {
    wm_clang_numbers vectors;  /* metadata that stands for float4 or its kin */
    wm_clang_numbers privates; /* values that point into the current function's own variables */
    bool failed;
} wm_clang_facts;

/* Show it the whole IR first, and then each line in turn. */
void wm_clang_read_types(wm_clang_facts *facts, wm_span ir);
void wm_clang_read_line(wm_clang_facts *facts, wm_span line);
void wm_clang_facts_free(wm_clang_facts *facts);

bool wm_clang_copies_vector(const wm_clang_facts *facts, wm_span call);
bool wm_clang_is_private(const wm_clang_facts *facts, wm_span operand);

/* The number that follows the first `before` that has one. False if there is none. */
bool wm_clang_number_after(wm_span text, const char *before, uint64_t *number);

#endif
