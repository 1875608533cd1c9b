/* The examples show what their comments say. */
#include "tests/support/compilers.h"
#include "tests/support/harness.h"
#include "tests/support/runs.h"

#define EXAMPLE(name) WARPMEM_SOURCE_DIR "/examples/" name

/* Each of 128 warps stores a row of the tile in one pass, and loads a column in 32. */
static void an_unpadded_tile_has_bank_conflicts(void)
{
    need_compiler("clang");
    const wm_totals totals =
        totals_of(EXAMPLE("transpose.cu"),
                  "compiler=clang kernel=transpose_tiled arg=n=64 domain=n,n block=32x32 regs=32");
    EXPECT_EQUAL("wavefronts", totals.shared_wavefronts, 128 * (1 + 32));
    EXPECT_EQUAL("sectors", totals.global_store_sectors, 128 * 4);
}

/* Rows below 8 lie in one sector. */
static void a_gather_follows_its_indices(void)
{
    const wm_totals totals =
        totals_of(EXAMPLE("gather.cu"),
                  "compiler=clang arg=n=64 arg=index=rand:64:8 grid=1 block=64 regs=32");
    EXPECT_EQUAL("sectors", totals.global_load_sectors, 2 * (4 + 1));
}

static void each_member_of_a_struct_is_a_request(void)
{
    const wm_totals totals =
        totals_of(EXAMPLE("particles.cu"),
                  "compiler=clang kernel=step_structs arg=n=32 arg=dt=1 grid=1 block=32 regs=32");
    EXPECT_EQUAL("requests", totals.global_load_requests, 6);
    EXPECT_EQUAL("sectors", totals.global_load_sectors, 6 * 32);
}

TEST_MAIN(TEST(an_unpadded_tile_has_bank_conflicts), TEST(a_gather_follows_its_indices),
          TEST(each_member_of_a_struct_is_a_request))
