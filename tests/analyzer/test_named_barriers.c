/* Barriers with a number and a count of threads, in the replay and in a walk. */
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/imported.h"
#include "tests/support/recording.h"
#include "tests/support/runs.h"

#define HEADER "warp,space,op,width,lane0,barrier_id,barrier_threads,site_flags\n"
/* A load of a line that nothing else reads, and a store that waits for it. */
#define MISS(warp, line) #warp ",global,load,4,0x" #line "000,,,\n" #warp ",shared,store,4,0,,,\n"
#define SYNC(warp, id, threads) #warp ",,barrier,,," #id "," #threads ",\n"
#define ARRIVE(warp, id, threads) #warp ",,barrier,,," #id "," #threads ",arrive_only\n"

enum { MISS_NS = 100000 };

static void test_a_barrier_holds_only_its_own_warps(void)
{
    static const struct {
        const char *name, *rows;
        uint64_t misses_in_a_row;
    } cases[] = {
        {"a consumer waits for its producer", MISS(0, 1) ARRIVE(0, 1, 64) SYNC(1, 1, 64) MISS(1, 2),
         2},
        {"but not for what the producer does next",
         ARRIVE(0, 1, 64) MISS(0, 1) SYNC(1, 1, 64) MISS(1, 2), 1},
        {"a producer does not wait", ARRIVE(0, 1, 64) MISS(0, 1) MISS(1, 2) SYNC(1, 1, 64), 1},
        {"a warp outside the count holds nobody up",
         SYNC(0, 1, 64) MISS(0, 1) SYNC(1, 1, 64) MISS(2, 2), 1},
        {"another number does not count",
         SYNC(0, 1, 64) MISS(0, 1) ARRIVE(1, 2, 64) MISS(2, 2) ARRIVE(2, 1, 64), 2},
        {"a barrier can be used again",
         SYNC(0, 1, 64) SYNC(0, 1, 64) MISS(0, 1) SYNC(1, 1, 64) MISS(1, 2) SYNC(1, 1, 64), 2},
        {"an arrival outlasts the block's barrier",
         ARRIVE(0, 1, 64) SYNC(0, 0, 0) MISS(0, 1) SYNC(1, 0, 0) SYNC(1, 1, 64) MISS(1, 2), 1},
        {"warps that all wait are let go",
         SYNC(0, 1, 96) MISS(0, 1) MISS(1, 2) SYNC(1, 2, 1024) SYNC(2, 0, 0), 2},
        {"and so is one whose partner has ended", SYNC(0, 1, 64) MISS(0, 1) MISS(1, 2), 2},
    };
    write_text("slow.ini", "sms = 1\nclock_mhz = 1000\ndram_cycles = 100000\n");
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        wm_buffer csv = {0};
        wm_buffer_printf(&csv, HEADER "%s", cases[i].rows);
        write_text("t.csv", wm_buffer_view(&csv));
        EXPECT_EQUAL(cases[i].name, totals_of("t.csv", "gpu=slow.ini").time_ns / MISS_NS,
                     cases[i].misses_in_a_row);
        wm_buffer_free(&csv);
    }
}

/* `want` has the warp of each event, in the order of the walk. */
static void expect_walk(const char *csv, const char *want)
{
    wm_error err;
    wm_source *source = NULL;
    wm_kernel *kernel = NULL;
    recording record = {0};
    write_text("t.csv", csv);
    REQUIRE(open_trace("t.csv", &source, &err) == WM_OK, &err);
    REQUIRE(source->next_kernel(source, &kernel, &err) == WM_OK, &err);
    REQUIRE(recording_of_kernel(&record, kernel, &err) == WM_OK, &err);
    wm_buffer order = {0};
    for (size_t i = 0; i < record.events.count; i++)
        wm_buffer_printf(&order, "%u", record.events.items[i].warp);
    EXPECT_TEXT(csv, wm_buffer_view(&order), want);
    wm_buffer_free(&order);
    recording_free(&record);
    kernel->close(kernel);
    source->close(source);
}

static void test_a_walk_keeps_producer_and_consumer_in_step(void)
{
    /* Warp 0 needs an arrival for each step, and warp 1 makes one only in every other turn. */
    expect_walk(HEADER SYNC(0, 1, 64) SYNC(0, 1, 64) SYNC(0, 1, 64) ARRIVE(1, 2, 96)
                    ARRIVE(1, 1, 64) ARRIVE(1, 2, 96) ARRIVE(1, 1, 64),
                "0110110");
    /* Nobody comes for warp 0, which goes on once warp 1 has ended. */
    expect_walk(HEADER SYNC(0, 1, 64) SYNC(0, 1, 64) SYNC(1, 2, 32) SYNC(1, 2, 32), "0110");
}

TEST_MAIN(TEST(test_a_barrier_holds_only_its_own_warps),
          TEST(test_a_walk_keeps_producer_and_consumer_in_step))
