#include "tests/support/checks.h"

#include <string.h>

#include "base/buffer.h"
#include "tests/support/harness.h"

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

void expect_checks(const char *lead, const check_case *cases, size_t count)
{
    for (const check_case *c = cases; c < cases + count; c++) {
        wm_buffer line = {0};
        wm_buffer_printf(&line, "check %s %s", lead, c->line);
        const outcome got = run_warpmem(line.bytes);
        EXPECT_EQUAL(line.bytes, got.status, c->status);
        EXPECT_CONTAINS(line.bytes, c->status == 2 ? got.errors : got.out, c->part);
        EXPECT_TEXT(line.bytes, c->status == 2 ? got.out : got.errors, "");
        EXPECT_EQUAL(line.bytes, count_occurrences(got.out, ": error: "), c->messages);
        wm_buffer_free(&line);
    }
}
