/* The keys of the JSON, and looking numbers up by them. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "tests/support/harness.h"
#include "tests/support/results.h"

static json_t *parsed(wm_result *result)
{
    json_t *root = json_loads(rendered(result, "json"), JSON_REJECT_DUPLICATES, NULL);
    REQUIRE(root, NULL);
    return root;
}

static json_t *item(const json_t *object, const char *list, size_t at)
{
    return json_array_get(json_object_get(object, list), at);
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void test_figures_follow_their_definitions(void)
{
    static const struct {
        const char *path;
        double value;
    } cases[] = {
        {"block.1", 8},
        {"grid.1", 8},
        {"params.n", 64},
        {"occupancy.blocks_per_sm", 6},
        {"occupancy.occupancy_rate", 0.75},
        {"totals.time_ns", 6000},
        {"totals.local_store_sectors", 0},
        {"summary.transactions", 1024},
        {"summary.transactions_per_request", 4},
        {"summary.ideal_per_request", 4},
        {"summary.bytes_requested", 2 * 128 * 32 * 4},
        {"summary.bytes_moved", 1024 * 32},
        {"summary.l1_hit_rate", 0.25},
        {"summary.l2_hit_rate", 0.25},
        {"sites.0.sectors", 512},
        {"sites.0.ideal_sectors", 512},
        {"sites.0.lines", 128},
        {"sites.0.async", 0},
        {"sites.2.l1_hit_rate", NAN},
        {"sites.3.wavefronts", 4096},
        {"sites.3.bank_conflicts", 4096 - 128},
        {"sites.3.transactions_per_request", 32},
        {"sites.3.bytes_moved", 4096 * 128},
        {"sites.3.l2_hit_rate", NAN},
        {"sites.3.bulk", 0},
        {"source_lines.2.instructions", 896},
        {"arrays.1.requests", 256},
        {"arrays.0.load_requests", 128},
        {"arrays.0.store_requests", 0},
        {"arrays.2.store_requests", 128},
        {"arrays.1.transactions_per_request", 16.5},
        {"arrays.2.l2_write_sectors", 512},
    };
    wm_result *result = made_sweep();
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        double got = -1;
        REQUIRE(wm_result_number(result, 2, cases[i].path, &got, &err) == WM_OK, &err);
        EXPECT_EQUAL(cases[i].path, isnan(cases[i].value) ? isnan(got) : got == cases[i].value, 1);
    }
    wm_result_free(result);
}

static void test_texts_are_looked_up(void)
{
    static const char *const cases[][2] = {
        {"sites.3.source", "transpose.wm:14"}, {"sites.3.id", "3"}, {"incomplete", ""}};
    wm_result *result = made_sweep();
    wm_error err;
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char *text = wm_result_text(result, 0, cases[i][0], &err);
        REQUIRE(text, &err);
        EXPECT_TEXT(cases[i][0], text, cases[i][1]);
        wm_text_free(text);
    }
    CU_ASSERT_PTR_NULL(wm_result_text(result, 0, "block.0", &err));
    EXPECT_CONTAINS("a number", err.message, "not a text");
    wm_result_free(result);
}

static void test_a_wrong_path_is_named(void)
{
    static const struct {
        size_t kernel;
        const char *path, *message;
    } cases[] = {
        {0, "totals.time_sn", "did you mean \"time_ns\"?"},
        {0, "sites.4.width", "a list of 4"},
        {0, "arrays.x", "a list of 3"},
        {0, "sites", "a list of 4"},
        {0, "block.3", "a list of 3"},
        {0, "sites.1.sectors", "no key \"sectors\""},
        {0, "registers.0", "no key \"0\""},
        {0, "name", "not a number"},
        {0, "", "no key \"\""},
        {4, "block.0", "no kernel 4"},
    };
    wm_result *result = made_sweep();
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err = {0};
        double got = 0;
        EXPECT_EQUAL(cases[i].path,
                     wm_result_number(result, cases[i].kernel, cases[i].path, &got, &err),
                     WM_ERR_USAGE);
        EXPECT_CONTAINS(cases[i].path, err.message, cases[i].message);
    }
    wm_result_free(result);
}

static void test_a_sweep_has_every_kind_of_entry(void)
{
    wm_result *result = made_sweep();
    json_t *root = parsed(result);
    const json_t *best = item(root, "kernels", 0);
    EXPECT_EQUAL("version", json_integer_value(json_object_get(root, "format_version")), 1);
    EXPECT_TEXT("gpu", text_at(root, "gpu"), "h100");
    EXPECT_TEXT("grade", text_at(json_object_get(root, "grades"), "sectors"), "exact");
    EXPECT_TEXT("grade", text_at(json_object_get(root, "grades"), "time_ns"), "modelled");
    EXPECT_EQUAL("kernels", json_array_size(json_object_get(root, "kernels")), 4);
    EXPECT_EQUAL("totals", json_object_size(json_object_get(best, "totals")), WM_TOTAL_COUNT);
    EXPECT_TEXT("id", text_at(item(best, "sites", 3), "id"), "3");
    EXPECT_TEXT("source", text_at(item(best, "sites", 3), "source"), "transpose.wm:14");
    CU_ASSERT_PTR_NULL(json_object_get(item(best, "sites", 3), "lines"));
    CU_ASSERT_PTR_NULL(json_object_get(item(best, "sites", 0), "wavefronts"));
    CU_ASSERT(json_is_null(json_object_get(best, "incomplete")));
    EXPECT_CONTAINS("incomplete", text_at(item(root, "kernels", 3), "incomplete"), "half");
    EXPECT_CONTAINS("skipped", text_at(item(root, "skipped", 1), "reason"), "1024 threads");
    json_decref(root);
    wm_result_free(result);
}

static void test_a_constant_site_moves_words(void)
{
    wm_result *result = made_result(false);
    made_kernel(result, (wm_dim3){32, 1, 1}, 0, 1)->sites[1].space = WM_SPACE_CONSTANT;
    wm_error err;
    double moved = 0;
    REQUIRE(wm_result_number(result, 0, "sites.1.bytes_moved", &moved, &err) == WM_OK, &err);
    EXPECT_EQUAL("128 words", moved, 512);
    wm_result_free(result);
}

static void test_any_bytes_give_valid_json(void)
{
    wm_result *result = made_sweep_of("caf\xe9 \"\\\n\x1b[2J \xe6\x97\xa5 \xc2\x9b \xed\xa0\x80");
    json_t *root = parsed(result);
    EXPECT_TEXT("stray bytes are Latin-1", text_at(item(root, "kernels", 0), "name"),
                "caf\xc3\xa9 \"\\\n\x1b[2J \xe6\x97\xa5 \xc2\x9b \xc3\xad\xc2\xa0\xc2\x80");
    CU_ASSERT_PTR_NULL(strpbrk(rendered(result, "json"), "\x1b\x9b"));
    json_decref(root);
    wm_result_free(result);
}

static void test_an_empty_result_is_valid(void)
{
    wm_result *result = made_result(false);
    json_t *root = parsed(result);
    CU_ASSERT(json_is_array(json_object_get(root, "kernels")));
    CU_ASSERT(json_is_array(json_object_get(root, "skipped")));
    json_decref(root);
    wm_result_free(result);
}

TEST_MAIN(TEST(test_figures_follow_their_definitions), TEST(test_a_wrong_path_is_named),
          TEST(test_texts_are_looked_up), TEST(test_a_sweep_has_every_kind_of_entry),
          TEST(test_a_constant_site_moves_words), TEST(test_any_bytes_give_valid_json),
          TEST(test_an_empty_result_is_valid))
