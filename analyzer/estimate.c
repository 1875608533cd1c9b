#include "analyzer/estimate.h"

#include <math.h>

typedef struct {
    const char *name;
    double ns;
} bound;

/* A pipe that is busy for half of the replay's time explains it: barriers and waves leave it idle
 * between bursts. Blocks queue to start only when they need nearly all of the time. */
static const double pipe_share = 0.5;
static const double start_share = 0.85;

static bound larger(bound a, bound b)
{
    return b.ns > a.ns ? b : a;
}

static double eighth_power(double x)
{
    const double square = x * x;
    return square * square * square * square;
}

/* The replay has already played block starts, issue slots, L1 wavefronts, DRAM and latency against
 * each other, so its time is theirs together. What none of the first four explains is latency. */
static bound replay_bound(const wm_gpu *gpu, const wm_replay_counts *counts)
{
    const double ns_per_cycle = 1000.0 / gpu->clock_mhz;
    const double dram_bytes =
        (double)(counts->dram_read_sectors + counts->dram_write_sectors) * WM_SECTOR_BYTES;
    const bound dram = {"DRAM", dram_bytes / gpu->dram_gb_per_s};
    const bound starts = {"block launch", (double)counts->busiest_blocks * gpu->block_interval_ns};
    const bound issue = {"issue",
                         (double)counts->busiest_instructions / gpu->schedulers * ns_per_cycle};
    const bound pipe = {"L1/shared", (double)counts->busiest_passes * ns_per_cycle};
    const bound limit = larger(issue, larger(pipe, dram));
    const double ns = (double)counts->cycles * ns_per_cycle;
    if (starts.ns >= start_share * ns && starts.ns >= limit.ns)
        return (bound){starts.name, ns};
    return (bound){limit.ns >= pipe_share * ns ? limit.name : "latency", ns};
}

wm_estimate wm_estimate_time(const wm_gpu *gpu, const wm_replay_counts *counts)
{
    const bound replay = replay_bound(gpu, counts);
    const bound l2 = {"L2", (double)counts->l2_reads / gpu->l2_reads_per_ns +
                                (double)counts->l2_writes / gpu->l2_writes_per_ns};
    /* Square roots round the same way on every CPU; pow does not. */
    const double busy = sqrt(sqrt(sqrt(eighth_power(replay.ns) + eighth_power(l2.ns))));
    const bound launch = {"kernel launch", gpu->launch_ns};
    return (wm_estimate){(uint64_t)(launch.ns + busy), larger(larger(replay, l2), launch).name};
}
