/* Reading saved results back. */
#include <jansson.h>
#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

static wm_result *read_path(const char *path, wm_error *err)
{
    return wm_result_read(&path, 1, err);
}

static void expect_same_reports(wm_result *original, const char *path)
{
    static const char *const formats[] = {"json", "text", "md", "csv"};
    wm_error err;
    wm_result *again = read_path(path, &err);
    REQUIRE(again, &err);
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++)
        EXPECT_TEXT(formats[i], rendered(again, formats[i]), rendered(original, formats[i]));
    if (original->kernels.items->timeline)
        EXPECT_TEXT("svg", rendered(again, "svg"), rendered(original, "svg"));
    wm_result_free(again);
}

/* Saves the JSON with the first `from` in it replaced. */
static void write_edited(wm_result *result, const char *from, const char *to)
{
    const char *json = rendered(result, "json");
    const char *at = strstr(json, from);
    REQUIRE(at, NULL);
    wm_buffer edited = {0};
    wm_buffer_printf(&edited, "%.*s%s%s", (int)(at - json), json, to, at + strlen(from));
    write_text("r.json", edited.bytes);
    wm_buffer_free(&edited);
}

static void test_reading_back_loses_nothing(void)
{
    static const char *const texts[] = {"", "C:\\a b\\k.cu", "a:1",
                                        "caf\xe9\t\x9b\n\xf0\x9f\x9a\x80"};
    for (size_t i = 0; i < 2 * WM_ARRAY_LEN(texts); i++) {
        wm_result *result = made_sweep_of(texts[i / 2]);
        result->is_sweep = i % 2;
        wm_kernel_result *kernel = &result->kernels.items[0];
        kernel->domain = (wm_dim3){0};
        kernel->config.params[0].value = INT64_MIN;
        kernel->sites[1].space = WM_SPACE_CONSTANT;
        kernel->sites[1].counts.l1_lookups = 7;
        kernel->sites[2].async = kernel->sites[2].bulk = kernel->sites[3].assumes_zeros = true;
        kernel->config.workload = result->skipped.items->config.workload = texts[i / 2];
        for (size_t total = 0; total < WM_TOTAL_COUNT; total++)
            kernel->totals.at[total] = (UINT64_C(1) << 53) + 99 - total;
        write_text("r.json", rendered(result, "json"));
        expect_same_reports(result, "r.json");
        wm_result_free(result);
    }
}

static void test_other_encodings(void)
{
    wm_result *result = made_sweep();
    for (size_t width = 1; width <= 2; width++) {
        wm_buffer file = {0};
        wm_buffer_text(&file, width == 1 ? "\xef\xbb\xbf" : "\xff\xfe");
        for (const char *at = rendered(result, "json"); *at; at++) {
            if (*at == '\n')
                wm_buffer_add(&file, "\r", width);
            wm_buffer_add(&file, (char[]){*at, 0}, width);
        }
        write_bytes("r.json", file.bytes, file.length);
        expect_same_reports(result, "r.json");
        wm_buffer_free(&file);
    }
    wm_result_free(result);
}

static void test_harmless_edits(void)
{
    static const char *const edits[][2] = {
        {"\"gpu\":", "\"later\": {\"kernels\": [1]}, \"gpu\":"},
        {"\"id\":", "\"later\": null, \"id\":"},
        {"\"time_ns\": 4000", "\"time_ns\": 4e3"},
        {"\"barriers\": 0, ", ""},
        {"\"transactions_per_request\": 4.0", "\"transactions_per_request\": 99"},
        {"\"kind\": \"assumed\"", "\"kind\": \"later\""}};
    wm_result *result = made_sweep();
    for (size_t i = 0; i < WM_ARRAY_LEN(edits); i++) {
        write_edited(result, edits[i][0], edits[i][1]);
        expect_same_reports(result, "r.json");
    }
    wm_result_free(result);
}

static void test_faults_in_what_was_watched(void)
{
    static const char *const cases[][3] = {
        {"\"tail_ns\": 2500", "\"tail\": 2500", "timing.tail_ns: the key is missing"},
        {"\"cold\": 128", "\"cold\": 400", "misses.l1: 656 misses in only 512 lookups"},
        {"\"hits\": 384", "\"hits\": 513", "curve[2].hits: expected a whole number from 0 to 512"},
        {"\"bin_cycles\": 450", "\"bin_cycles\": 0", "bin_cycles: expected a whole number from 1"},
        {"\"bin_cycles\": 450", "\"bin_cycles\": 9", "timeline.bins: found 2 items, expected 100"},
        {"[0, 0, 450, 0, 0]", "[0, 0]", "timeline.bins[1]: the list is too short"},
        {"[1, 0, 0, 1, 50,", "[64, 0, 0, 1, 50,",
         "spans[5][0]: expected a whole number from 1 to 63"},
        {"350, 450,", "350, 451,", "spans[3][5]: expected a whole number from 350 to 450"},
        {"\"barrier\"]", "\"asleep\"]", "spans[2][6]: unknown state \"asleep\""}};
    wm_result *result = made_sweep_of("k");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err = {0};
        write_edited(result, cases[i][0], cases[i][1]);
        CU_ASSERT_PTR_NULL(read_path("r.json", &err));
        EXPECT_CONTAINS(cases[i][1], err.message, cases[i][2]);
    }
    wm_result_free(result);
}

static void test_a_file_from_before_timing_opens(void)
{
    static const char *const later[] = {"timing", "misses",   "timeline",
                                        "ties",   "baseline", "lanes_per_instruction"};
    wm_result *result = made_sweep();
    json_t *root = json_loads(rendered(result, "json"), 0, NULL);
    CU_ASSERT_EQUAL(json_object_del(json_object_get(root, "preset"), "tie_percent"), 0);
    for (size_t k = 0; k < result->kernels.count; k++) {
        json_t *entry = json_array_get(json_object_get(root, "kernels"), k);
        for (size_t i = 0; i < WM_ARRAY_LEN(later); i++)
            CU_ASSERT_EQUAL(json_object_del(entry, later[i]), 0);
        CU_ASSERT_EQUAL(json_object_del(json_object_get(entry, "occupancy"), "limits"), 0);
        CU_ASSERT_EQUAL(json_object_del(json_object_get(entry, "occupancy"), "step_registers"), 0);
    }
    REQUIRE(json_dump_file(root, "r.json", 0) == 0, NULL);
    expect_same_reports(result, "r.json");
    json_decref(root);
    wm_result_free(result);
}

static void test_faults_name_their_place(void)
{
    static const char *const cases[][3] = {
        {"\"format_version\": 1", "\"format_version\": 2, \"kernels2\": 0",
         "r.json: format_version: found version 2, but this warpmem reads up to 1"},
        {"\"format_version\"", "\"version\"", "r.json: has no format_version"},
        {"\"gpu\": \"h100\",", "\"gpu\": \"h100\"", "r.json:5:"},
        {"\"gpu\": \"h100\",", "\"gpu\": \"a\", \"gpu\": \"b\",", "duplicate"},
        {"\"gpu\": \"h100\"", "\"gpu\": 100", "r.json: gpu: found a number, expected text"},
        {"\"time_ns\": 4500", "\"time\": 4500", "kernels[1].totals.time_ns: the key is missing"},
        {"\"time_ns\": 4500", "\"time_ns\": -1", "time_ns: expected a whole number from 0 to"},
        {"\"time_ns\": 4500", "\"time_ns\": 4.5", "time_ns: expected a whole number"},
        {"\"time_ns\": 4500", "\"time_ns\": 1e30", "time_ns: expected a whole number"},
        {"\"width\": 4", "\"width\": 4294967296", "kernels[0].sites[0].width: expected"},
        {"\"block\": [32, 8, 1]", "\"block\": [32, 8]", "kernels[0].block: expected three sizes"},
        {"\"pad\": 1", "\"pad\": \"1\"", "kernels[0].params.pad: found text"},
        {"\"space\": \"shared\"", "\"space\": \"lds\"", "sites[1].space: unknown space \"lds\""},
        {"transpose.wm:14", "transpose.wm", "sites[2].source: found \"transpose.wm\", expected"},
        {"\"l1_hits\": 128", "\"l1_hits\": 513", "l1_hits: 513 hits in only 512 sectors"},
        {"\"sites\": [", "\"sites\": [7,",
         "kernels[0].sites[0]: found a number, expected an object"},
        {"\"skipped\": [", "\"skipped\": null, \"x\": [", "skipped: found null, expected a list"},
        {"{", "Block shapes", "r.json: not a saved result"},
    };
    wm_result *result = made_sweep();
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err = {0};
        write_edited(result, cases[i][0], cases[i][1]);
        CU_ASSERT_PTR_NULL(read_path("r.json", &err));
        EXPECT_EQUAL(cases[i][1], err.status, WM_ERR_INPUT);
        EXPECT_CONTAINS(cases[i][1], err.message, cases[i][2]);
    }
    wm_result_free(result);
}

static void test_a_cut_file_is_refused(void)
{
    wm_result *result = made_sweep();
    const char *json = rendered(result, "json");
    for (size_t length = 0; length + 1 < strlen(json); length += 97) {
        wm_error err = {0};
        write_bytes("r.json", json, length);
        CU_ASSERT_PTR_NULL(read_path("r.json", &err));
        EXPECT_CONTAINS("cut", err.message, length ? "cut short" : "empty");
    }
    wm_result_free(result);
}

static void test_too_many_parameters(void)
{
    wm_result *result = made_sweep();
    wm_buffer params = {0};
    for (size_t i = 0; i < 1023; i++)
        wm_buffer_printf(&params, "\"p%zu\": 0, ", i);
    wm_buffer_text(&params, "\"n\":");
    write_edited(result, "\"n\":", params.bytes);
    wm_error err = {0};
    CU_ASSERT_PTR_NULL(read_path("r.json", &err));
    EXPECT_TEXT("limit", err.message, "r.json: 1025 different parameters; the limit is 1024");
    wm_operand *operand = wm_operand_open("r.json", &err);
    REQUIRE(operand, &err);
    CU_ASSERT_PTR_NULL(wm_operand_result(operand, NULL, &err));
    EXPECT_TEXT("operand", err.message, "r.json: 1025 different parameters; the limit is 1024");
    wm_operand_free(operand);
    wm_buffer_free(&params);
    wm_result_free(result);
}

/* Never write this file anew: it stands for what users have saved. */
static void test_a_file_of_version_0_1(void)
{
    wm_error err;
    wm_result *result = read_path(WARPMEM_SOURCE_DIR "/tests/fixtures/result-0.1.json", &err);
    REQUIRE(result, &err);
    const char *report = squeezed(result, "text");
    EXPECT_CONTAINS("best", report, "is block 32x8 (pad=1), at an estimated 4.00 us");
    EXPECT_CONTAINS("row", report, "3 32x8 0 4.00 4.00 16.50 25.0% 25.0% 75.0% 6.00");
    EXPECT_CONTAINS("incomplete", report, "8x4 (pad=0): the grid covers half of the domain");
    EXPECT_CONTAINS("skipped", report, "32x64 (pad=0): a block has at most 1024 threads");
    wm_result_free(result);
}

TEST_MAIN(TEST(test_reading_back_loses_nothing), TEST(test_other_encodings),
          TEST(test_harmless_edits), TEST(test_faults_in_what_was_watched),
          TEST(test_a_file_from_before_timing_opens), TEST(test_faults_name_their_place),
          TEST(test_a_cut_file_is_refused), TEST(test_too_many_parameters),
          TEST(test_a_file_of_version_0_1))
