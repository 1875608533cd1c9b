#include <string.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/imported.h"
#include "traces/csv/cell.h"
#include "traces/csv/csv.h"

enum { SHOW_EXACT = SHOW_LAUNCHES | SHOW_SITES | SHOW_REQUESTS };

static void dump(const char *from, const char *to)
{
    wm_error err;
    wm_source *source = NULL;
    REQUIRE(open_trace(from, &source, &err) == WM_OK, &err);
    wm_output *output = wm_output_open(to, &err);
    REQUIRE(output, &err);
    REQUIRE(wm_output_close(output, wm_csv_write(source, output, &err), &err) == WM_OK, &err);
    source->close(source);
}

static void every_column_survives_a_dump(void)
{
    write_text(
        "first",
        "kernel,launch,block,warp,site,space,op,width,lane0,lane31,async,site_flags,"
        "cache_hint,array,source,barrier_id,barrier_threads,grid_dim,block_dim,smem,regs,"
        "stream_id\n"
        "\"f<1, \"\"x\"\">\",7,5,1,=1+1,global,load,16,0xfffffffffffffff0,16,1,,bypass_l1,in,"
        "a:b.cu:9,,,3x2,32x2,4096,40,99\n"
        "\"f<1, \"\"x\"\">\",7,5,1,bar,,barrier,,,,,arrive_only,,,,2,64,,,,,\n"
        "\"f<1, \"\"x\"\">\",7,5,1,add,shared,atomic,4,,8,,no_result merges_lanes,,,,,,,,,,\n"
        "idle,8,0,0,,global,load,4,,,,,,,,,,9,128,,,\n");
    dump("first", "trace");
    expect_trace(NULL, SHOW_EXACT,
                 "f<1, \"x\"> grid 3x2 block 32x2 smem 4096 regs 40\n"
                 "=1+1 global load 16 hint 2 flags 1 array in source a:b.cu:9\n"
                 "bar shared barrier 0 flags 16\n"
                 "add shared atomic 4 flags 6\n"
                 "5.1 =1+1 global load 16 0=fffffffffffffff0 31=10\n"
                 "5.1 bar shared barrier 0 operand 16386\n"
                 "5.1 add shared atomic 4 31=8\n"
                 "idle grid 9 block 128 smem 0 regs 0\n");
    wm_buffer text = read_file("trace");
    EXPECT_CONTAINS("no formula", text.bytes, ",0,5,1,'=1+1,global,load,16,0xfffffffffffffff0,,");
    EXPECT_CONTAINS("launch", text.bytes, ",3x2,32x2,4096,40,99\nidle,1,");
    wm_buffer_free(&text);
}

static void random_text_reads_back_and_is_no_formula(void)
{
    static const char alphabet[] = "'=+-@ \t\n\",;|#a1";
    uint64_t seed = 1;
    wm_buffer written = {0};
    wm_buffer read = {0};
    for (uint32_t round = 0; round < 5000; round++) {
        char text[8] = "";
        for (uint32_t i = random_below(&seed, sizeof text); i-- > 0;)
            text[i] = alphabet[random_below(&seed, sizeof alphabet - 1)];
        wm_buffer_clear(&written);
        wm_buffer_clear(&read);
        wm_csv_cell_write_text(text, &written);
        wm_span row = wm_span_of(wm_buffer_view(&written));
        wm_csv_cell cell;
        REQUIRE(wm_csv_cell_take(&row, ',', &cell) == WM_CSV_CELL_TAKEN && !row.start, NULL);
        CU_ASSERT(!cell.text.length || !strchr("=+-@\t", cell.text.start[0]));
        wm_csv_cell_read_text(cell, &read);
        EXPECT_TEXT("read back", wm_buffer_view(&read), text);
    }
    wm_buffer_free(&written);
    wm_buffer_free(&read);
}

static void random_requests_survive_a_dump(void)
{
    uint64_t seed = 2;
    wm_buffer file = {0};
    wm_buffer_text(&file, "launch,block,warp,site,space,op,width");
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        wm_buffer_printf(&file, ",lane%u", lane);
    for (uint32_t row = 0; row < 1000; row++) {
        const uint32_t site = random_below(&seed, 9);
        const uint32_t warp = random_below(&seed, 3 * 5 * 4);
        wm_buffer_printf(&file, "\n%u,%u,%u,s%u,%s,%s,%u", warp % 3, warp / 3 % 5, warp / 15, site,
                         wm_space_names[site % 3], wm_op_names[site / 3], 1U << site % 5);
        /* A precision of 0 leaves the cell of a zero empty. */
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            wm_buffer_printf(&file, ",%.0u", random_below(&seed, 4) * random_below(&seed, 1 << 30));
    }
    write_text("first", file.bytes);
    dump("first", "trace");
    wm_error err;
    wm_buffer_clear(&file);
    REQUIRE(spell_trace("first", SHOW_LAUNCHES | SHOW_REQUESTS, &file, &err) == WM_OK, &err);
    expect_trace(NULL, SHOW_LAUNCHES | SHOW_REQUESTS, file.bytes);
    wm_buffer_free(&file);
}

TEST_MAIN(TEST(every_column_survives_a_dump), TEST(random_text_reads_back_and_is_no_formula),
          TEST(random_requests_survive_a_dump))
