/* The least that a replay could cost: a bare loop that coalesces a ready vector of 32 addresses,
 * and looks each of its lines up in one L1 and one L2. It generates nothing, and has no SMs or
 * time. */
#include "analyzer/lines.h"
#include "analyzer/replay/cache.h"
#include "bench/timing.h"
#include "tests/support/launches.h"
#include "traces/walk.h"

/* A batch stays in the host's L1, and is long enough that reading the clock costs little. */
enum { BATCH = 96, ROUNDS = 3, L1_WAYS = 4, L2_WAYS = 8, L1_SETS = 512, L2_SETS = 65536 };

typedef struct {
    wm_cache l1, l2;
    uint64_t vectors[BATCH][WM_WARP_LANES];
    uint32_t count;
    uint64_t requests, hits;
    double seconds;
} bare_loop;

static WM_ALWAYS_INLINE uint32_t look_up(const wm_cache *cache, uint32_t ways, uint32_t sets,
                                         uint64_t line, uint32_t sectors)
{
    const wm_claim claim =
        wm_cache_claim(wm_cache_set(cache, ways, (uint32_t)line % sets), ways, (uint32_t)line);
    const uint32_t state = claim.fresh ? 0 : claim.state;
    wm_cache_keep(claim, state | sectors);
    return wm_count_sectors(state & sectors);
}

static WM_ALWAYS_INLINE uint32_t use_line(bare_loop *loop, uint64_t line, uint32_t sectors)
{
    return look_up(&loop->l1, L1_WAYS, L1_SETS, line, sectors) +
           look_up(&loop->l2, L2_WAYS, L2_SETS, line, sectors);
}

/* Only neighbouring lanes are joined, which is all that these patterns need. */
static WM_ALWAYS_INLINE uint32_t serve(bare_loop *loop, const uint64_t *addresses)
{
    typedef uint64_t four __attribute__((vector_size(4 * sizeof(uint64_t))));
    four differing = {0}, sectors = {0};
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane += 4) {
        four some;
        memcpy(&some, addresses + lane, sizeof some);
        differing |= some ^ addresses[0];
        sectors |= (four){1, 1, 1, 1} << some % WM_LINE_BYTES / WM_SECTOR_BYTES;
    }
    if ((differing[0] | differing[1] | differing[2] | differing[3]) < WM_LINE_BYTES)
        return use_line(loop, addresses[0] / WM_LINE_BYTES,
                        (uint32_t)(sectors[0] | sectors[1] | sectors[2] | sectors[3]));
    uint32_t hits = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES;) {
        const uint64_t line = addresses[lane] / WM_LINE_BYTES;
        uint32_t used = 0;
        for (; lane < WM_WARP_LANES && addresses[lane] / WM_LINE_BYTES == line; lane++)
            used |= 1U << addresses[lane] % WM_LINE_BYTES / WM_SECTOR_BYTES;
        hits += use_line(loop, line, used);
    }
    return hits;
}

static WM_ALWAYS_INLINE void serve_batch(bare_loop *loop)
{
    for (uint32_t i = 0; i < loop->count; i++)
        loop->hits += serve(loop, loop->vectors[i]);
}

#if WM_HAVE_AVX2
WM_TARGET_AVX2
#endif
static void serve_batch_with_vectors(bare_loop *loop)
{
    serve_batch(loop);
}

static void time_batch(bare_loop *loop)
{
    const double idle = now(), start = now();
    if (wm_best_isa() == WM_ISA_AVX2)
        serve_batch_with_vectors(loop);
    else
        serve_batch(loop);
    loop->seconds += now() - start - (start - idle);
    loop->requests += loop->count;
    loop->count = 0;
}

/* An inactive lane repeats the one before it. */
static wm_status make_vectors(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    bare_loop *loop = context;
    for (const wm_event *event = events; event < events + count; event++) {
        if (!event->shape)
            continue;
        uint64_t offset = event->shape->offsets[wm_lowest_bit(event->shape->mask)];
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
            offset = event->shape->mask >> lane & 1 ? event->shape->offsets[lane] : offset;
            loop->vectors[loop->count][lane] = event->address + offset;
        }
        if (++loop->count == BATCH)
            time_batch(loop);
    }
    return WM_OK;
}

static double time_floor(const char *name, uint64_t *requests)
{
    wm_error err = {.message = "out of memory"};
    open_launch launch;
    bare_loop loop = {0};
    launch_open(&launch, name, "");
    if (!wm_cache_init(&loop.l1, L1_SETS, L1_WAYS) || !wm_cache_init(&loop.l2, L2_SETS, L2_WAYS))
        give_up(&err);
    wm_cache_empty(&loop.l2); /* so that no page fault is timed */
    if (wm_kernel_walk(launch.kernel, make_vectors, &loop, &err) != WM_OK)
        give_up(&err);
    time_batch(&loop);
    launch_close(&launch);
    wm_cache_free(&loop.l1);
    wm_cache_free(&loop.l2);
    *requests = loop.requests;
    return loop.seconds;
}

void bench_floor(void)
{
    static const char *const names[] = {"vecadd", "stencil5", "stencil7", "transpose_naive",
                                        "gather"};
    printf("Replay against its floor on one core, in millions of requests a second\n"
           "%-20s %10s %10s %8s\n",
           "", "warpmem", "floor", "ratio");
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++) {
        double full = 0, bare = 0;
        uint64_t requests = 0;
        for (uint32_t round = 0; round < ROUNDS; round++) {
            full += time_run(wm_analyze, names[i], "", 1);
            bare += time_floor(names[i], &requests);
        }
        const double millions = (double)requests * ROUNDS / 1e6;
        printf("%-20s %10.1f %10.1f %8.2f\n", names[i], millions / full, millions / bare,
               bare / full);
    }
    printf("\n");
}
