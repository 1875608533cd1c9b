/* What the plots show, and their colours. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/svg/svg.h"
#include "tests/support/harness.h"
#include "tests/support/results.h"

/* The texts of the result's plots, each followed by "|". Releases the result. */
static const char *texts_of(wm_result *result)
{
    static char texts[32768];
    size_t length = 0;
    for (const char *at = strstr(rendered(result, "svg"), "<text"); at; at = strstr(at, "<text")) {
        at = strchr(at, '>') + 1;
        length += (size_t)snprintf(texts + length, sizeof texts - length, "%.*s|",
                                   (int)strcspn(at, "<"), at);
        REQUIRE(length < sizeof texts, NULL);
    }
    wm_result_free(result);
    return texts;
}

static void test_a_panel_for_each_setting(void)
{
    wm_result *result = made_sweep();
    result->kernels.items[1].is_baseline = true;
    const char *texts = texts_of(result);
    EXPECT_CONTAINS("axes", texts, "|pad=1|x = 8|16|32|64|y = 4|8|16|32|64|");
    EXPECT_CONTAINS("cells", texts, "|4.00|best|4.50|yours 1.13x|pad=0|");
    EXPECT_CONTAINS("the rest", texts, "|6.00|1.50x|incomplete|cannot|launch|cannot|launch|");
}

static void test_one_and_three_dimensions(void)
{
    wm_result *result = made_result(true);
    for (uint32_t warps = 1; warps <= 14; warps++)
        made_kernel(result, (wm_dim3){32 * warps, 1, 1}, 0, 1000ULL * warps);
    EXPECT_CONTAINS("a strip goes on below", texts_of(result),
                    "|12.00|12x|x = 416|448|13.00|13x|14.00|14x|");
    result = made_result(true);
    made_kernel(result, (wm_dim3){8, 8, 4}, 0, 1000);
    made_kernel(result, (wm_dim3){8, 8, 2}, 0, 1500);
    EXPECT_CONTAINS("by z", texts_of(result),
                    "|z = 2|x = 8|y = 8|1.50|1.50x|z = 4|x = 8|y = 8|1.00|best|");
}

static void test_jobs_far_apart_have_their_own_best(void)
{
    wm_result *result = made_result(true);
    made_kernel(result, (wm_dim3){32, 1, 1}, 0, 1000)->config.workload = "small";
    made_kernel(result, (wm_dim3){32, 1, 1}, 0, 9000)->config.workload = "large";
    made_kernel(result, (wm_dim3){64, 1, 1}, 0, 6000)->config.workload = "large";
    EXPECT_CONTAINS("cells", texts_of(result), "|large|x = 32|64|6.00|best|9.00|1.50x|");
}

static void test_a_crowded_map_keeps_the_users_shape(void)
{
    wm_result *result = made_result(true);
    for (uint32_t x = 1; x <= 20; x++)
        made_kernel(result, (wm_dim3){x, 2, 1}, 0, 1000 + 100 * x)->is_baseline = x == 20;
    const char *texts = texts_of(result);
    EXPECT_CONTAINS("columns", texts, "|10|11|20|y = 2|1.10|best|3.00|yours 2.73x|");
    EXPECT_CONTAINS("notice", texts, "no room for 8 shapes");
}

/* 128 requests of 32 floats are 16 KiB; 384 sectors are 12 KiB, and 288 are 9. */
static void test_a_launch(void)
{
    wm_result *result = made_result(false);
    wm_kernel_result *kernel = made_timing(made_kernel(result, (wm_dim3){32, 8, 1}, 0, 10000));
    kernel->occupancy.blocks_allowed[WM_LIMIT_WARPS] = 8;
    kernel->sites[3].assumes_zeros = true;
    /* The bars have 250 pixels for 4,096 wavefronts, of which 128 are needed. */
    EXPECT_CONTAINS("bar", rendered(result, "svg"), "width=\"242.2\" height=\"16\"");
    const char *texts = texts_of(result);
    EXPECT_CONTAINS("in source order", texts,
                    "|transpose.wm|9|tile[ty][tx] = in[y][x];|global load, in|4.00 sectors a "
                    "request, ideal 4.00|shared store, tile|");
    EXPECT_CONTAINS("excess", texts,
                    "|shared load*, tile|32.00 wavefronts a request, ideal 1.00|+3,968|");
    EXPECT_CONTAINS("footnote", texts, "|excess|* Follows data that was taken to be zero.");
    EXPECT_CONTAINS("traffic", texts,
                    "|Read|16 KiB|16 KiB|12 KiB (0.75x)|9 KiB (0.56x)|Written|16 KiB|16 KiB|16 "
                    "KiB|0 B|");
    EXPECT_CONTAINS("limits", texts,
                    "|Warp slots|8 a block|room for 8 blocks|Registers|32 a thread|room for 6 "
                    "blocks: the limit|");
    EXPECT_CONTAINS(
        "occupancy", texts,
        "|75.0%, or 48 of 64 warps|Achieved|on average, modelled|62.5%, or 40.0 warps|");
}

/* Linear RGB as it is seen normally, and with protanopia, deuteranopia and tritanopia, by the model
 * of Machado, Oliveira and Fernandes (2009). */
static const double visions[][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}};

/* As WCAG has it, with its 0.05 of flare: the ratio of two is their contrast. */
static double brightness(wm_ink ink, size_t theme, size_t vision)
{
#define AS_PAIR(id, light, dark) {light, dark},
    static const char *const colours[][2] = {WM_INKS(AS_PAIR)};
    static const double weights[] = {0.2126, 0.7152, 0.0722};
    const uint64_t rgb = strtoull(colours[ink][theme] + 1, NULL, 16);
    double sum = 0.05;
    for (size_t seen = 0; seen < 3; seen++) {
        double light = 0;
        for (size_t i = 0; i < 3; i++) {
            const double c = (double)(rgb >> (16 - 8 * i) & 255) / 255;
            light += visions[vision][seen][i] *
                     (c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4));
        }
        sum += weights[seen] * fmin(fmax(light, 0), 1);
    }
    return sum;
}

static void expect_contrast(wm_ink a, wm_ink b, double least)
{
    for (size_t vision = 0; vision < WM_ARRAY_LEN(visions); vision++)
        for (size_t theme = 0; theme < 2; theme++) {
            const double ratio = brightness(a, theme, vision) / brightness(b, theme, vision);
            char label[80];
            snprintf(label, sizeof label, "inks %d and %d, theme %zu, vision %zu: %.2f", (int)a,
                     (int)b, theme, vision, ratio);
            EXPECT_EQUAL(label, fmax(ratio, 1 / ratio) >= least, true);
        }
}

static void test_colours_differ_in_lightness_for_everyone(void)
{
    expect_contrast(WM_INK_FAINT, WM_INK_PAPER, 4.5);
    expect_contrast(WM_INK_FAINT, WM_INK_SHADE, 4.5);
    expect_contrast(WM_INK_STEEL, WM_INK_PAPER, 3);
    expect_contrast(WM_INK_STEEL, WM_INK_ORANGE, 1.25);
    for (wm_ink heat = WM_INK_HEAT_1; heat <= WM_INK_HEAT_6; heat++) {
        expect_contrast(heat, heat < WM_INK_HEAT_5 ? WM_INK_BLACK : WM_INK_WHITE, 4.5);
        if (heat > WM_INK_HEAT_1)
            expect_contrast(heat, heat - 1, 1.2);
    }
}

TEST_MAIN(TEST(test_a_panel_for_each_setting), TEST(test_one_and_three_dimensions),
          TEST(test_jobs_far_apart_have_their_own_best),
          TEST(test_a_crowded_map_keeps_the_users_shape), TEST(test_a_launch),
          TEST(test_colours_differ_in_lightness_for_everyone))
