/* Whatever a name holds, it stays text: on a terminal, in Markdown and in a shell. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "reports/shell.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

enum { PAGE_WIDTH = 100, ROUNDS = 60 };

/* Split at commas. The last two pieces are not UTF-8. */
static const char pieces[] = "a,kernel_name, ,  ,|,`,```,*,<script>,\n, \n,\r\n,\t,',\",\\,$x,%s,"
                             "=cmd(),\x1b[2J,\001,\002,\x7f,\xc2\x9b,\xe2\x80\xae\xe2\x80\xac,"
                             "\xe6\x97\xa5\xe6\x9c\xac,\xf0\x9f\x9a\x80,e\xcc\x81,\xff,\xe6\x97";
enum { PIECES = 30, VALID_PIECES = PIECES - 2 };

static void add_piece(wm_buffer *text, uint32_t number)
{
    wm_span rest = wm_span_of(pieces);
    wm_span piece = {0};
    for (uint32_t i = 0; i <= number; i++)
        REQUIRE(wm_span_split(&rest, ",", &piece), NULL);
    wm_buffer_add(text, piece.start, piece.length);
}

static wm_buffer random_text(uint64_t *seed, uint32_t piece_count)
{
    wm_buffer text = {0};
    const uint32_t favourite = random_below(seed, piece_count);
    const uint32_t length = random_below(seed, 1U << random_below(seed, 9));
    for (uint32_t i = 0; i < length; i++)
        add_piece(&text, random_below(seed, 3) ? favourite : random_below(seed, piece_count));
    return text;
}

/* Measured by the C library, which shares nothing with our own table of widths. */
static void expect_clean_lines(const char *report, size_t most_columns)
{
    REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"), NULL);
    size_t columns = 0;
    size_t faults = 0;
    wchar_t previous = 0;
    for (const char *at = report; *at;) {
        wchar_t c = 0;
        const int length = mbtowc(&c, at, MB_CUR_MAX);
        REQUIRE(length > 0, NULL);
        at += length;
        if (c == '\n') {
            faults += previous == ' ' || columns > most_columns;
            columns = 0;
        } else {
            faults += wcwidth(c) < 0 || c == 0x202e;
            columns += (size_t)abs(wcwidth(c));
        }
        previous = c;
    }
    EXPECT_EQUAL(report, faults, 0);
}

static void test_any_name_fits_the_page(void)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        wm_buffer name = random_text(&seed, PIECES);
        wm_result *result = made_sweep_of(wm_buffer_view(&name));
        result->is_sweep = round % 2;
        if (round % 4 == 1)
            result->kernels.items->config.workload = wm_buffer_view(&name);
        if (round % 3 == 0)
            result->kernels.items->sites[3].file = "another.cuh";
        expect_clean_lines(rendered(result, "text"), PAGE_WIDTH);
        expect_clean_lines(rendered(result, "md"), SIZE_MAX);
        expect_clean_lines(rendered(result, "svg"), SIZE_MAX);
        expect_clean_lines(rendered(result, "html"), SIZE_MAX);
        wm_result_free(result);
        wm_buffer_free(&name);
    }
}

static void test_any_number_fits_the_page(void)
{
    wm_result *result = made_sweep_of("a_rather_long_name_for_anything_in_a_report");
    wm_param params[3][12];
    for (size_t k = 0; k < WM_ARRAY_LEN(params); k++) {
        wm_kernel_result *kernel = &result->kernels.items[k];
        for (size_t i = 0; i < WM_ARRAY_LEN(params[k]); i++)
            params[k][i] =
                (wm_param){.name = &"parameter_name"[i], .value = INT64_MIN + (int64_t)k};
        kernel->config.params = params[k];
        kernel->config.param_count = WM_ARRAY_LEN(params[k]);
        kernel->grid = kernel->config.block = (wm_dim3){UINT32_MAX, UINT32_MAX, UINT32_MAX};
        memset(&kernel->totals, 0xff, sizeof kernel->totals);
        memset(&kernel->schedule.timing, 0xff, sizeof kernel->schedule.timing);
        kernel->sites[0].counts.transactions = kernel->sites[1].counts.requests = UINT64_MAX;
    }
    const char *report = rendered(result, "text");
    expect_clean_lines(report, PAGE_WIDTH);
    EXPECT_CONTAINS("a number is never cut", report, "-9223372036854775806  -9223372036854775806");
    wm_result_free(result);
}

static void test_markdown_escapes(void)
{
    static const struct {
        const char *text, *in_cell, *in_prose;
    } cases[] = {
        {"a|b", "| `a\\|b` |", ": a\\|b."},
        {"`x``", "| ``` `x`` ``` |", ": \\`x\\`\\`."},
        {"*a* _b_ c_d", "| `*a* _b_ c_d` |", ": \\*a\\* \\_b\\_ c_d."},
        {"<script>&lt;", "| `<script>&lt;` |", ": \\<script\\>\\&lt;."},
        {"![a](http://b)", "| `![a](http://b)` |", ": !\\[a\\](http\\://b)."},
        {"a\n# b\x1b", "| `a # b?` |", ": a \\# b?."},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = made_sweep_of(cases[i].text);
        EXPECT_CONTAINS("cell", rendered(result, "md"), cases[i].in_cell);
        EXPECT_CONTAINS("prose", rendered(result, "md"), cases[i].in_prose);
        wm_result_free(result);
    }
}

static void test_a_fence_is_longer_than_its_content(void)
{
    wm_result *result = made_sweep_of("a\n```\nb");
    EXPECT_CONTAINS("fence", rendered(result, "md"), "````sh\nwarpmem sweep 'a\n```\nb'\n````\n");
    wm_result_free(result);
}

static void test_a_shell_gets_the_same_words(void)
{
    uint64_t seed = 2;
    wm_buffer script = {0};
    wm_buffer want = {0};
    wm_shell_line line = {.out = &script, .width = PAGE_WIDTH};
    wm_shell_word(&line, "printf");
    wm_shell_word(&line, "[%s]");
    for (size_t round = 0; round < 4 * (size_t)ROUNDS; round++) {
        wm_buffer word = random_text(&seed, VALID_PIECES);
        wm_shell_word(&line, wm_buffer_view(&word));
        wm_buffer_printf(&want, "[%s]", wm_buffer_view(&word));
        wm_buffer_free(&word);
    }
    wm_buffer_text(&script, "\n");
    expect_clean_lines(script.bytes, PAGE_WIDTH);
    write_text("script.sh", script.bytes);
    REQUIRE(system("sh script.sh > words.txt") == 0, NULL);
    wm_buffer got = read_file("words.txt");
    EXPECT_TEXT("words", got.bytes, want.bytes);
    wm_buffer_free(&got);
    wm_buffer_free(&want);
    wm_buffer_free(&script);
}

TEST_MAIN(TEST(test_any_name_fits_the_page), TEST(test_any_number_fits_the_page),
          TEST(test_markdown_escapes), TEST(test_a_fence_is_longer_than_its_content),
          TEST(test_a_shell_gets_the_same_words))
