/* Holds families of PTX instructions to plain C, on edge values and seeded random ones. */
#ifndef WM_TESTS_PTX_FAMILIES_H
#define WM_TESTS_PTX_FAMILIES_H

#include "tests/support/ptx_numbers.h"
#include "tests/support/ptx_values.h"

/* One instruction with one set of operands. */
typedef struct {
    const char *code;     /* the last line of it */
    number_type types[3]; /* those that the code names first */
    uint64_t a, b, c, e;  /* cut to their types */
    /* An expectation may set these. */
    bool is_open;   /* PTX leaves the result to the chip */
    uint32_t slack; /* in last places */
} trial;

typedef struct {
    /* A mnemonic, or whole statements as for a ptx_snippet. Each (x/y) stands for either. */
    const char *pattern;
    /* A letter for the type of d, and then of each source: 1, 2 or 3 for one that the code names,
     * `e` for the first taken element by element, `w` for twice the first, `h` for half of it, `u`
     * for 32 bits, `q` for 64, `n` for a count of bits and `p` for a predicate. */
    const char *operands;
    uint64_t (*expect)(trial *t);
} family;

/* Whether its first mnemonic has this name or modifier. */
bool has(const trial *t, const char *word);
/* The place, in a list such as "eq ne", of the first word that it has; or the list's length. */
uint32_t which(const trial *t, const char *words);

/* Any NaN may stand for another. */
void expect_families(const family *families, size_t count);

#endif
