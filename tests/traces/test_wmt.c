/* What is written as .wmt is read back unchanged, and regular patterns take little room. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/wmt_files.h"
#include "traces/spool.h"
#include "traces/wmt/chunks.h"

static wm_kernel *sample_kernel(const recording *events)
{
    wm_launch launch = sample_launch();
    return recording_spool(events, &launch, WM_SPOOL_MEMORY);
}

static wm_kernel *empty_kernel(uint32_t blocks)
{
    wm_launch launch = {.name = "", .grid = {blocks, 1, 1}, .block = {1, 1, 1}};
    return recording_spool(&(recording){0}, &launch, WM_SPOOL_MEMORY);
}

static void expect_sample(const char *label, wm_source *source, recording *events)
{
    wm_launch launch = sample_launch();
    wm_kernel *kernel = wmt_next_kernel(source);
    REQUIRE(kernel, NULL);
    expect_same_launch(&kernel->launch, &launch);
    expect_kernel_events(label, kernel, events);
    kernel->close(kernel);
    wm_launch_free(&launch);
}

static void expect_empty(wm_source *source, uint32_t blocks)
{
    wm_kernel *kernel = wmt_next_kernel(source);
    REQUIRE(kernel, NULL);
    expect_same_launch(&kernel->launch,
                       &(wm_launch){.name = "", .grid = {blocks, 1, 1}, .block = {1, 1, 1}});
    EXPECT_EQUAL("an empty kernel", kernel->next_block(kernel, 0), WM_NO_BLOCK);
    kernel->close(kernel);
}

static void expect_end(wm_source *source)
{
    CU_ASSERT_PTR_NULL(wmt_next_kernel(source));
    source->close(source);
}

/* Returns the file's size. */
static uint64_t round_trip(const char *label, recording *events)
{
    wm_error err;
    wm_kernel *kernel = sample_kernel(events);
    REQUIRE(!wmt_write_kernels("trip.wmt", &kernel, 1, &err), &err);
    wm_source *source = wmt_open("trip.wmt");
    expect_sample(label, source, events);
    expect_end(source);
    recording_free(events);
    struct stat file;
    REQUIRE(stat("trip.wmt", &file) == 0, NULL);
    return (uint64_t)file.st_size;
}

static void test_the_first_release_is_still_read(void)
{
    recording events = sample_events();
    wm_source *source = wmt_open(WMT_FIXTURE);
    expect_sample("fixture", source, &events);
    expect_empty(source, 7);
    expect_end(source);
    recording_free(&events);
}

static void test_every_field_comes_back(void)
{
    recording events = sample_events();
    round_trip("sample", &events);
}

static void add_random_event(recording *record, uint64_t *seed, uint64_t block, uint32_t warp)
{
    static const uint32_t sites[] = {0, 0, 1, 2, 3, 3, WM_NONE};
    static const uint32_t runs[] = {0, 1, WM_NO_RUN};
    wm_event event = {.site = sites[random_below(seed, WM_ARRAY_LEN(sites))],
                      .run = runs[random_below(seed, WM_ARRAY_LEN(runs))] & WM_NO_RUN};
    if (event.run != WM_NO_RUN)
        event.lanes = random_below(seed, 33) & 63;
    const uint32_t bits = 1 + random_below(seed, 64);
    const uint32_t mask = (uint32_t)random_next(seed) | 1U << random_below(seed, 32);
    const wm_shape shape = event.site == 0   ? strided_shape(UINT32_MAX, 4 * (bits % 3))
                           : event.site == 1 ? strided_shape(mask, random_next(seed) >> (64 - bits))
                                             : random_shape(seed, bits);
    if (event.site == 2) {
        event.address = random_below(seed, 16) + 256 * random_below(seed, 1025);
    } else if (event.site != WM_NONE) {
        uint64_t room = UINT64_MAX;
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            room = WM_MIN(room, UINT64_MAX - shape.offsets[lane]);
        const uint64_t address = random_next(seed) >> random_below(seed, 64);
        event.address = WM_MIN(address, room);
        event.shape = &shape;
    }
    recording_add(record, block, warp, event);
}

static void test_random_events_come_back(void)
{
    static const struct {
        const char *name;
        uint32_t events, blocks, warps;
        uint64_t least_bytes;
    } cases[] = {
        {"a few", 20, 60, 3, 0},
        {"many short warps", 3000, 60, 3, 0},
        {"long warps that go on in later chunks", 70000, 1, 2, 2 << 20},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        recording events = {0};
        uint64_t seed = i;
        for (uint32_t made = 0; made < cases[i].events; made++) {
            const uint32_t block = random_below(&seed, cases[i].blocks);
            add_random_event(&events, &seed, block, random_below(&seed, cases[i].warps));
        }
        CU_ASSERT(round_trip(cases[i].name, &events) >= cases[i].least_bytes);
    }
}

/* Rows of 24 threads, so no two warps of a block have one shape; a loop walks down the rows. */
static void test_a_ragged_loop_takes_a_tenth_of_a_byte_a_request(void)
{
    enum { BLOCKS = 60, WARPS = 3, TURNS = 200, PITCH = 4000 };
    recording events = {0};
    for (uint32_t i = 0; i < BLOCKS * WARPS * TURNS; i++) {
        const uint32_t turn = i % TURNS, warp = i / TURNS % WARPS, block = i / TURNS / WARPS;
        uint64_t addresses[WM_WARP_LANES];
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
            const uint32_t thread = warp * WM_WARP_LANES + lane;
            addresses[lane] = (turn + thread / 24) * PITCH + (block * 24 + thread % 24) * 4;
        }
        wm_shape shape;
        const uint64_t base = wm_shape_from_addresses(&shape, UINT32_MAX, addresses);
        recording_add(&events, block, warp, (wm_event){base, &shape, 0, 0, 32});
        recording_add(&events, block, warp, (wm_event){0, NULL, WM_NONE, 1, 32U >> turn % 5 & 63});
    }
    CU_ASSERT(round_trip("ragged", &events) < BLOCKS * WARPS * TURNS / 10);
}

static void test_any_number_of_kernels(void)
{
    static wm_kernel *kernels[WM_INDEX_ENTRIES + 1];
    static const uint32_t counts[] = {0, WM_ARRAY_LEN(kernels)};
    for (size_t i = 0; i < WM_ARRAY_LEN(counts); i++) {
        for (uint32_t made = 0; made < counts[i]; made++)
            kernels[made] = empty_kernel(made + 1);
        wm_error err;
        REQUIRE(!wmt_write_kernels("many.wmt", kernels, counts[i], &err), &err);
        wm_source *source = wmt_open("many.wmt");
        for (uint32_t read = 0; read < counts[i]; read++)
            expect_empty(source, read + 1);
        expect_end(source);
    }
}

static void *write_to_pipe(void *kernel)
{
    wm_error err;
    wm_kernel *kernels[] = {kernel};
    return wmt_write_kernels("pipe", kernels, 1, &err) == WM_OK ? NULL : kernel;
}

static void test_through_a_pipe(void)
{
    recording events = sample_events();
    pthread_t writer;
    REQUIRE(mkfifo("pipe", 0600) == 0, NULL);
    REQUIRE(pthread_create(&writer, NULL, write_to_pipe, sample_kernel(&events)) == 0, NULL);
    wm_source *source = wmt_open("pipe");
    expect_sample("pipe", source, &events);
    expect_end(source);
    void *failed = NULL;
    pthread_join(writer, &failed);
    CU_ASSERT_PTR_NULL(failed);
    recording_free(&events);
}

static void test_a_launch_that_could_not_be_read_is_not_written(void)
{
    wm_kernel *kernel = sample_kernel(&(recording){0});
    kernel->launch.sites.items[0].width = 12;
    wm_error err;
    EXPECT_EQUAL("status", wmt_write_kernels("odd.wmt", &kernel, 1, &err), WM_ERR_INPUT);
    EXPECT_CONTAINS("message", err.message, "site 0 has width 12");
    CU_ASSERT_FALSE(file_exists("odd.wmt"));
}

TEST_MAIN(TEST(test_the_first_release_is_still_read), TEST(test_every_field_comes_back),
          TEST(test_random_events_come_back),
          TEST(test_a_ragged_loop_takes_a_tenth_of_a_byte_a_request),
          TEST(test_any_number_of_kernels), TEST(test_through_a_pipe),
          TEST(test_a_launch_that_could_not_be_read_is_not_written))
