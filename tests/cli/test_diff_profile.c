/* A result beside an export from Nsight Compute. tests/profiles/ has real ones, from an H100. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "api/profile/profile.h"
#include "reports/diff/figures.h"
#include "tests/support/command_line.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

/* examples/transpose.cu, which needs no compiler in this form. */
static void save_the_program(void)
{
    if (file_exists("program.json"))
        return;
    REQUIRE(symlink(WARPMEM_SOURCE_DIR "/tests/profiles", "profiles") == 0, NULL);
    write_text("program.wm",
               "param n = 2048; domain n, n; block 32, 32; global float in[n * n], out[n * n];\n"
               "kernel transpose_naive {\n"
               "int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;\n"
               "out[x * n + y] = in[y * n + x];\n}\n"
               "kernel transpose_tiled { shared float tile[32][32];\n"
               "int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;\n"
               "tile[threadIdx.y][threadIdx.x] = in[y * n + x];\n"
               "__syncthreads();\n"
               "x = blockIdx.y * 32 + threadIdx.x; y = blockIdx.x * 32 + threadIdx.y;\n"
               "out[y * n + x] = tile[threadIdx.x][threadIdx.y];\n}\n");
    output_of("analyze program.wm --cold --regs 16 -o program.json");
}

/* 131,072 warps each walk down a column of the tile: 32 wavefronts, of which 31 are conflicts. */
#define CONFLICTS "\"warpmem\": 4063232, \"measured\": 4063232"

static void real_exports_agree_with_the_exact_figures(void)
{
    static const char *const cases[][3] = {
        {"details.csv", "\"measured\": 33280", "\"warpmem\": 4096, \"measured\": 4096"},
        {"metrics.csv", "\"measured\": 33312", CONFLICTS},
        {"raw.csv", "\"measured\": 33184", CONFLICTS},
        {"lines.csv.gz", "\"measured\": {\"source\": \"transpose.cu:44\"", CONFLICTS},
        {"instructions.csv.gz", "\"warpmem\": 4718592, \"measured\": 4718592", CONFLICTS},
    };
    save_the_program();
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        char line[128];
        snprintf(line, sizeof line,
                 i % 2 ? "diff profiles/%s program.json --format json"
                       : "diff program.json profiles/%s --format json",
                 cases[i][0]);
        const char *json = output_of(line);
        EXPECT_CONTAINS(line, json, "\"changed\": false");
        EXPECT_CONTAINS(line, json, cases[i][1]);
        EXPECT_CONTAINS(line, json, cases[i][2]);
        EXPECT_EQUAL(line, strstr(json, "\"added\"") || strstr(json, "\"removed\""), false);
    }
    const char *text = output_of("diff program.json profiles/raw.csv");
    EXPECT_CONTAINS("text", text, "No exact figure disagrees");
    EXPECT_CONTAINS("text", text, "on NVIDIA H100 80GB HBM3");
}

static void another_launch_gets_a_warning(void)
{
    save_the_program();
    const char *text =
        output_of("diff program.wm profiles/metrics.csv --kernel transpose_tiled --set n=64");
    EXPECT_CONTAINS("grid", text, "Warning: the GPU did not run the launch");
    EXPECT_CONTAINS("grid", text, "Grid: 2x2 here, and 64x64 in the profile.");
    EXPECT_CONTAINS("figures", text, "disagree with the measurement");
    EXPECT_CONTAINS("the other", text, "1 launch of the profile has no partner");
    expect_refusal("diff vecadd --set n=64 profiles/raw.csv", 2, "no launch of vecadd is in");
    expect_refusal("diff profiles/raw.csv profiles/raw.csv", 2, "both from Nsight Compute");
}

static void instructions_match_a_traces_program_counters(void)
{
    save_the_program();
    write_text("pcs.csv",
               "kernel,site,space,op,width,lane0\ntranspose_naive,0x0120,global,load,4,0\n");
    EXPECT_CONTAINS("the load", output_of("diff pcs.csv profiles/instructions.csv.gz --format csv"),
                    "0x0120,0x0120,,global,,exact,1,524288,");
}

#define LONG "\"ID\",\"Kernel Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n"
#define ROW(name, unit, value) "\"0\",\"k\",\"" name "\",\"" unit "\",\"" value "\"\n"
#define DURATION(unit, value) ROW("Duration", unit, value)
#define SOURCE "\"Line No\",\"Source\",\"L1 Wavefronts Shared\",\"L1 Wavefronts Shared Ideal\"\n"

static void numbers_and_units_are_read_in_any_locale(void)
{
    static const struct {
        const char *text;
        wm_metric metric;
        double value; /* NAN for none */
    } cases[] = {
        {LONG DURATION("nsecond", "1,234,567"), WM_METRIC_TIME, 1234567},
        {LONG DURATION("usecond", "1,234.56"), WM_METRIC_TIME, 1234560},
        {LONG DURATION("us", "1.234,56"), WM_METRIC_TIME, 1234560},
        {LONG DURATION("ms", "1,50"), WM_METRIC_TIME, 1500000},
        {LONG DURATION("s", "0.002"), WM_METRIC_TIME, 2000000},
        {LONG DURATION("ns", "73.600"), WM_METRIC_TIME, 73600},
        {LONG DURATION("ns", "1.000"), WM_METRIC_TIME, 1000},
        {LONG DURATION("ns", "1\xe2\x80\xaf"
                             "234"),
         WM_METRIC_TIME, 1234},
        {LONG DURATION("ns", "12,34,567"), WM_METRIC_TIME, 1234567},
        {LONG DURATION("ns", "1.5E+06"), WM_METRIC_TIME, 1500000},
        {LONG DURATION("us", "1.024") ROW("x", "", "2.50"), WM_METRIC_TIME, 1024},
        {LONG DURATION("us", "1.024") ROW("x", "", "2,50"), WM_METRIC_TIME, 1024000},
        {LONG DURATION("us", "n/a") ROW("# SMs", "SM", "2"), WM_METRIC_TIME, NAN},
        {LONG DURATION("", "(!) n/a") ROW("# SMs", "SM", "2"), WM_METRIC_TIME, NAN},
        {LONG ROW("Duration (gpu__time_duration.sum)", "us", "3"), WM_METRIC_TIME, 3000},
        {LONG ROW("Achieved Occupancy", "%", "87,50"), WM_METRIC_ACHIEVED_OCCUPANCY, 0.875},
        {LONG ROW("dram__bytes_read.sum", "Mbyte", "16.78"), WM_METRIC_DRAM_READ_BYTES, 16780000},
        {LONG ROW("Static Shared Memory Per Block", "Kbyte/block", "4.10"), WM_METRIC_STATIC_SHARED,
         4100},
        {LONG ROW("memory_l1_wavefronts_shared", "sectors", "1,030 (6; 1,024)"),
         WM_METRIC_WAVEFRONTS, 1030},
        {"a \"quote\r\n0,1\r\nID;Kernel Name;gpu__time_duration.sum\r\n;;us\r\n0;k;1,024\r\n",
         WM_METRIC_TIME, 1024},
        {"gpu__time_duration.sum,\"Kernel Name \",ID\nus,,\n2,k,0\n", WM_METRIC_TIME, 2000},
        {"id\tfunction name\tgpu__time_duration.sum [ms]\n0\tk\t2\n", WM_METRIC_TIME, 2000000},
        {"ID,0\nFunction Name,k\nGrid Size,\"  4,   2,   1\"\n"
         "memory_l1_wavefronts_shared [sectors],17 {2}\n",
         WM_METRIC_WAVEFRONTS, 17},
        {SOURCE "\"3\",\"f(\"%d\",\"a,b\", t[i]);\",\"32\",\"1\"\n\"4\",\"t[j];\",\"2\",\"1\"\n",
         WM_METRIC_WAVEFRONTS, 34},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_error err;
        wm_profile profile;
        const wm_span text = wm_span_of(cases[i].text);
        bool has_table = false;
        REQUIRE(wm_profile_find_table(text, &has_table, &(wm_error){0}) == WM_OK, NULL);
        EXPECT_EQUAL(cases[i].text, has_table, true);
        REQUIRE(wm_profile_parse("p.csv", text, &profile, &err) == WM_OK, &err);
        const wm_reading got = profile.readings.items[0].at[cases[i].metric];
        EXPECT_EQUAL(cases[i].text, got.given, !isnan(cases[i].value));
        EXPECT_EQUAL(cases[i].text, llround(1000 * got.value),
                     llround(1000 * fmax(cases[i].value, 0)));
        wm_profile_free(&profile);
    }
}

static void a_file_may_be_utf16(void)
{
    static const char text[] = "sep=;\r\nID;Kernel Name;Metric Name;Metric Unit;Metric Value\r\n"
                               "0;=cmd()|<script>\x1b[2J;Duration;usecond;12,5\r\n";
    char wide[2 * sizeof text] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    write_bytes("wide.csv", wide, sizeof wide);
    const char *report = output_of("diff vecadd --set n=64 wide.csv");
    EXPECT_CONTAINS("time", report, "12.50 us");
    EXPECT_CONTAINS("name", report, "=cmd()|<script>?[2J in the profile");
}

static void bad_exports_name_their_fault(void)
{
    static const char *const cases[][2] = {
        {LONG DURATION("us", "fast"), "bad.csv:2: gpu__time_duration.sum: 'fast' is not a number"},
        {LONG DURATION("us", "1,2,3"), "'1,2,3' is not a number"},
        {LONG DURATION("cycle", "1"), "'cycle' is not a known unit"},
        {LONG DURATION("us", "1") "\"0\",\"k\",\"Dura", "bad.csv:3: the row ends after 2 of 5"},
        {LONG "0,k,Duration,ns,1,024\n", "more cells than the header"},
        {"ID,Kernel Name,gpu__time_duration.sum\n0,k,5\n", "keep the units"},
        {"ID,Process ID,Metric Name,Metric Value\n", "with a Kernel Name"},
        {LONG, "but no launch"},
        {LONG ROW("SM Busy", "%", "1"), "none of the metrics"},
        {"\"Line No\",\"Source\"\n\"1\",\"puts(\"a\", 1);\"\n", "--print-source cuda,sass"},
        {"==PROF== Connected\n==ERROR== ERR_NVGPUCTRPERM - no\n", "said: ERR_NVGPUCTRPERM"},
        {"==PROF== Connected\n  k (1, 1, 1)x(32, 1, 1)\n", "run ncu with --csv"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        write_text("bad.csv", cases[i][0]);
        expect_refusal("diff vecadd bad.csv", 2, cases[i][1]);
    }
    write_bytes("bad.ncu-rep", "NVR\0\2\0\0\0", 8);
    expect_refusal("diff vecadd bad.ncu-rep", 2, "export it with ncu --import");
}

static void the_manual_has_the_same_map(void)
{
    wm_buffer page = read_file(WARPMEM_SOURCE_DIR "/docs/diff.md"), table = {0};
    wm_buffer_text(&table, "|---|---|---|\n");
    for (const wm_metric_formula *f = wm_metric_map; f < wm_metric_map + wm_metric_map_size; f++) {
        const wm_metric_info *metric = &wm_metric_table[f->terms[0]];
        if (f > wm_metric_map && f[-1].figure == f->figure)
            wm_buffer_text(&table, "| or | `");
        else
            wm_buffer_printf(&table, "| `%s` | `", wm_describe_figure(f->figure).key);
        wm_add_metric_formula(&table, f);
        wm_buffer_printf(&table, "`%s |", f->is_loose ? " ^" : "");
        for (size_t i = 0; metric->label && i < WM_MOST_TERMS && f->terms[i]; i++)
            wm_buffer_printf(&table, "%s %s", i ? "," : "", wm_metric_table[f->terms[i]].label);
        wm_buffer_text(&table, " |\n");
    }
    wm_buffer_text(&table, "\n");
    EXPECT_CONTAINS("docs/diff.md", page.bytes, wm_buffer_view(&table));
    wm_buffer_free(&page);
    wm_buffer_free(&table);
}

TEST_MAIN(TEST(real_exports_agree_with_the_exact_figures), TEST(another_launch_gets_a_warning),
          TEST(instructions_match_a_traces_program_counters),
          TEST(numbers_and_units_are_read_in_any_locale), TEST(a_file_may_be_utf16),
          TEST(bad_exports_name_their_fault), TEST(the_manual_has_the_same_map))
