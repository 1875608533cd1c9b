/* PTX's types as the tests see them, with nothing taken from the code under test. */
#ifndef WM_TESTS_PTX_NUMBERS_H
#define WM_TESTS_PTX_NUMBERS_H

#include "base/text.h"

__extension__ typedef __int128 int128;

typedef struct {
    uint32_t bits;     /* of one element; 0 for no type */
    uint32_t elements; /* 1 or 2 */
    bool is_signed;
    int32_t exponent_bits, fraction_bits; /* 0 for an integer */
} number_type;

number_type number_type_named(wm_span word);
int128 integer_of(number_type type, uint64_t bits);
/* The nearest that the type can hold. */
int128 clamp_to(number_type type, int128 value);
double real_of(number_type type, uint64_t bits);
/* For a value that the type can hold, or that is beyond its largest and so becomes infinite. */
uint64_t bits_of(number_type type, double value);
double least_normal(number_type type);
double largest_finite(number_type type);

enum { EDGE_VALUES = 28 };
/* The first EDGE_VALUES are the usual trouble; all others are random, but often near some edge. */
uint64_t test_value(number_type type, uint32_t nth, uint64_t *seed);

#endif
