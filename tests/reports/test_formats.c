/* Choosing a format, writing a file, and the CSV. */
#include <string.h>

#include "base/text.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

static void test_the_format_follows_the_ending(void)
{
    static const char *const cases[][2] = {
        {"a.json", "json"},   {"A.JSON", "json"}, {"a.b.csv", "csv"}, {"a.md", "md"},
        {"a.markdown", "md"}, {"a.txt", "text"},  {"a.md/b", "text"}, {"json", "text"},
        {"-", "text"},        {NULL, "text"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_TEXT("format", wm_format_for_path(cases[i][0]), cases[i][1]);
}

static void test_a_file_holds_the_rendered_report(void)
{
    static const char *const formats[] = {"text", "json", "csv", "html", "svg"};
    wm_result *result = made_sweep();
    made_sites(result, &result->kernels.items[0], 500);
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        wm_error err;
        REQUIRE(wm_result_write(result, formats[i], "report", &err) == WM_OK, &err);
        wm_buffer file = read_file("report");
        EXPECT_TEXT(formats[i], file.bytes, rendered(result, formats[i]));
        wm_buffer_free(&file);
    }
    wm_result_free(result);
}

static void test_failures_leave_no_file(void)
{
    wm_result *result = made_sweep();
    wm_error err;
    EXPECT_EQUAL("format", wm_result_write(result, "yaml", "out.yaml", &err), WM_ERR_USAGE);
    EXPECT_TEXT("format", err.message,
                "unknown format \"yaml\"; choose text, json, csv, md, html, svg or summary-csv");
    CU_ASSERT_FALSE(file_exists("out.yaml"));
    CU_ASSERT_PTR_NULL(wm_result_render(result, "", &err));
    EXPECT_EQUAL("folder", wm_result_write(result, "md", "missing/out.md", &err), WM_ERR_INPUT);
    made_sites(result, &result->kernels.items[0], 500);
    EXPECT_EQUAL("full disk", wm_result_write(result, "json", "/dev/full", &err), WM_ERR_IO);
    wm_result_free(result);
}

/* For a CSV with no quoted cells. Row 0 is the first after the header. */
static wm_span cell(const char *csv, size_t row, const char *column)
{
    wm_span rest = wm_span_of(csv);
    wm_span names = {0};
    wm_span values = {0};
    wm_span_split(&rest, "\n", &names);
    for (size_t i = 0; i <= row; i++)
        wm_span_split(&rest, "\n", &values);
    wm_span name = {0};
    wm_span value = {0};
    while (wm_span_split(&names, ",", &name) && wm_span_split(&values, ",", &value))
        if (wm_span_is(name, column))
            return value;
    return wm_span_of("no such column");
}

static void test_csv_cells(void)
{
    static const struct {
        size_t row;
        const char *column, *value;
    } cases[] = {{0, "name", "transpose"},
                 {0, "block", "32x8x1"},
                 {0, "pad", "1"},
                 {0, "n", "64"},
                 {0, "params.registers", ""},
                 {0, "blocks_per_sm", "6"},
                 {0, "transactions_per_request", "4.0"},
                 {0, "l1_hit_rate", "0.25"},
                 {0, "incomplete", ""},
                 {0, "gpu", "h100"},
                 {1, "n", ""},
                 {1, "params.registers", "-5"},
                 {1, "registers", "32"},
                 {1, "l1_hit_rate", ""},
                 {2, "shared_bank_conflicts", "3968"},
                 {3, "time_ns", "1000"},
                 {3, "incomplete", "the grid covers half of the domain"}};
    wm_result *result = made_sweep();
    result->kernels.items[1].config.params[0] = (wm_param){.name = "registers", .value = -5};
    result->kernels.items[1].site_count = 0;
    const char *csv = rendered(result, "csv");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++)
        EXPECT_EQUAL(cases[i].column,
                     wm_span_is(cell(csv, cases[i].row, cases[i].column), cases[i].value), true);
    wm_result_free(result);
}

static void test_csv_text_stays_text(void)
{
    static const char *const cases[][2] = {
        {"=cmd()", "\n'=cmd(),"}, {"+1", "\n'+1,"},
        {"-1", "\n'-1,"},         {"@a", "\n'@a,"},
        {"\t=1", "\n' =1,"},      {"f<a, b>", "\n\"f<a, b>\","},
        {"a;=b", "\n\"a;=b\","},  {"=\"a\"", "\n\"'=\"\"a\"\"\","},
        {"a\n=b\x1b", "\na =b?,"}};
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_result *result = made_sweep_of(cases[i][0]);
        EXPECT_CONTAINS("name", rendered(result, "csv"), cases[i][1]);
        wm_result_free(result);
    }
}

static void test_an_empty_csv_has_its_header(void)
{
    wm_result *result = made_result(true);
    const char *csv = rendered(result, "csv");
    EXPECT_CONTAINS("header", csv, "name,grid,block,incomplete,");
    EXPECT_TEXT("one line", strchr(csv, '\n'), "\n");
    wm_result_free(result);
}

TEST_MAIN(TEST(test_the_format_follows_the_ending), TEST(test_a_file_holds_the_rendered_report),
          TEST(test_failures_leave_no_file), TEST(test_csv_cells), TEST(test_csv_text_stays_text),
          TEST(test_an_empty_csv_has_its_header))
