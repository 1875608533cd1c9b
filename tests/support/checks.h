/* Tables of runs of `warpmem check`. */
#ifndef WM_TESTS_CHECKS_H
#define WM_TESTS_CHECKS_H

#include "tests/support/command_line.h"

typedef struct {
    const char *line; /* what follows "warpmem check " and the table's lead */
    int64_t status;
    const char *part; /* of what it prints: on standard error if the status is 2 */
    size_t messages;  /* with ": error: " */
} check_case;

void expect_checks(const char *lead, const check_case *cases, size_t count);
#define EXPECT_CHECKS(lead, ...)                         \
    do {                                                 \
        static const check_case cases[] = {__VA_ARGS__}; \
        expect_checks(lead, cases, WM_ARRAY_LEN(cases)); \
    } while (0)

size_t count_occurrences(const char *text, const char *part);

#endif
