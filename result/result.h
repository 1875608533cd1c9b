/* What the analyzer finds and the reports show: plain counts, with every ratio left to be derived.
 * Text is the user's own and may hold any bytes; it is never NULL, but "" when unknown. */
#ifndef WM_RESULT_RESULT_H
#define WM_RESULT_RESULT_H

#include "base/arena.h"
#include "base/dim3.h"
#include "base/error.h"
#include "base/terms.h"
#include "base/vector.h"
#include "result/advice.h"
#include "result/counters.h"
#include "result/misses.h"
#include "result/request.h"
#include "result/timeline.h"

typedef struct {
    const char *id;
    const char *file, *text; /* the source file and the line's text */
    const char *array;
    uint32_t line; /* 0 when unknown */
    wm_space space;
    wm_op op;
    uint32_t width;
    bool async;
    bool bulk;                  /* pieces of a bulk copy, which the copy engine makes */
    bool assumes_zeros;         /* its addresses or lanes follow data that was taken to be zero */
    uint32_t transaction_bytes; /* since a sweep can vary the GPU; 0 leaves it to the result's */
    wm_site_counts counts;
    const wm_request *worst; /* NULL if it made none, or was saved without it */
} wm_site_result;

/* A line of the user's source. */
typedef struct {
    const char *file, *text;
    uint32_t line;
    uint64_t instructions;        /* that warps ran for it */
    uint64_t thread_instructions; /* their active lanes, added up */
} wm_line_result;

typedef enum {
    WM_LIMIT_WARPS,
    WM_LIMIT_BLOCKS,
    WM_LIMIT_REGISTERS,
    WM_LIMIT_SHARED,
    WM_LIMIT_COUNT
} wm_limit;

extern const char *const wm_limit_names[WM_LIMIT_COUNT];

/* The least change that makes more warps resident. It takes all the changes that are not 0. */
typedef struct {
    uint32_t block_threads;               /* blocks of this size */
    uint32_t registers, shared_bytes;     /* this many or fewer, a thread and a block */
    uint32_t carveout_bytes;              /* this carve-out in place of the forced one */
    uint32_t blocks_per_sm, warps_per_sm; /* after it; 0 if the SM is full, or nothing helps */
} wm_occupancy_step;

typedef struct {
    uint32_t blocks_per_sm, warps_per_sm, max_warps_per_sm;
    const char *limit; /* the name of the first of `limits` */
    uint32_t limits;   /* a bit for each wm_limit that allows no more blocks */
    uint32_t blocks_allowed[WM_LIMIT_COUNT]; /* by each limit alone; 0 if unknown or unlimited */
    wm_occupancy_step step;
    uint32_t carveout_bytes, l1_bytes;
} wm_occupancy_result;

/* Which launch an entry is about. */
typedef struct {
    const char *name;
    wm_dim3 block;
    wm_param *params;
    size_t param_count;
    const char *workload; /* as the user named it; "" unless a sweep ranks several */
    uint64_t position;    /* among all of a sweep's configurations; only a shard saves it */
} wm_config_result;

/* How a launch was replayed. All zero in a result that was saved without it. */
typedef struct {
    uint32_t sms, launch_ns; /* the preset's */
    uint64_t stream;
    bool with_previous; /* it was replayed together with the entry before it */
    wm_timing timing;
} wm_schedule_result;

typedef struct {
    wm_config_result config;
    /* In a sweep, the user's own shape: --block, or else the pattern's. There is at most one for
     * each workload, kernel and set of parameters. */
    bool is_baseline;
    uint64_t number;   /* in its trace, from 1; 0 leaves it to its place in the result */
    uint64_t launches; /* more than 1 if a sweep added up a whole program */
    bool ties;         /* in a sweep, it is one of several that share the first place */
    wm_dim3 grid;
    wm_dim3 domain;        /* all zero when unknown */
    const char *compiler;  /* what made the kernel's code */
    uint32_t registers;    /* per thread, as used for occupancy */
    uint32_t shared_bytes; /* per block, static and dynamic */
    wm_occupancy_result occupancy;
    wm_totals totals;
    const char *bottleneck; /* a few words, such as "DRAM" or "block launch" */
    wm_site_result *sites;  /* those that made a request or assume zeros, in program order */
    size_t site_count;
    wm_line_result *lines; /* those that ran an instruction, by file and number */
    size_t line_count;
    wm_note *notes;
    size_t note_count;
    wm_schedule_result schedule;
    const wm_misses *misses;     /* NULL unless asked for */
    const wm_timeline *timeline; /* the same; of launches replayed together, the first has it */
    const wm_advice *advice;     /* NULL unless asked for */
} wm_kernel_result;

/* A configuration of a sweep that could not run. */
typedef struct {
    wm_config_result config;
    const char *reason;
} wm_skipped_result;

enum { WM_USUAL_WAVEFRONT_BYTES = 128 };

typedef struct {
    const char *name, *description;
    bool measured;              /* checked on hardware, not only taken from data sheets */
    const char *transaction;    /* the unit of global memory, such as "sector" */
    uint32_t transaction_bytes; /* its size */
    uint32_t wavefront_bytes;   /* what all the banks deliver in one pass */
    bool transactions_shrink;   /* a transaction may move less than its size */
    bool from_data_sheets;      /* built in, and not measured */
    uint32_t tie_percent;       /* the model cannot tell times apart that differ by no more */
} wm_gpu_result;

/* The words after "warpmem" on a command line. */
typedef struct {
    const char **words;
    size_t count;
} wm_command;

enum { WM_SHARD_LIMIT = 100000 };

/* Which parts of a sweep or a plan a result holds. All zero if it is the whole. */
typedef struct {
    uint32_t count;       /* the N of --shard I/N */
    const uint32_t *held; /* the values of I, ascending */
    size_t held_count;
    uint64_t configurations;     /* of the whole */
    const char *inputs, *preset; /* digests of their contents */
} wm_shards;

/* What a report of the result is about. It is not saved. */
typedef enum { WM_VIEW_FIGURES, WM_VIEW_EXPLANATION, WM_VIEW_ADVICE } wm_view;

/* All that it points to lives in `arena`, but for the vectors' own items. */
struct wm_result {
    const char *version;  /* warpmem's */
    bool is_sweep;        /* the kernels are alternatives, to be ranked, not a program's launches */
    const char *workload; /* as the user named it */
    WM_VECTOR(const char *) arguments; /* the words after "warpmem" that make this result again */
    wm_command *parts; /* if it was merged from the results of different commands, those */
    size_t part_count;
    wm_view view;
    const wm_explanation *explanation; /* for that view */
    wm_gpu_result gpu;
    WM_VECTOR(wm_kernel_result) kernels;
    WM_VECTOR(wm_skipped_result) skipped;
    wm_shards shards;
    /* A plan's result has no GPU and no entries, but a result for each job on each of its GPUs. */
    WM_VECTOR(wm_result *) jobs;
    const char *job;     /* in one of those, the job's name; otherwise NULL */
    const char *failure; /* why that job has no entries, or NULL */
    uint64_t failed_at;  /* the position of the configuration that failed it */
    wm_arena arena;
};

/* An empty result, with every text "". */
wm_result *wm_result_new(wm_error *err);

/* Moves the kernels and skipped entries of `from` to the end of `result`, and releases `from`,
 * also on failure. */
wm_status wm_result_absorb(wm_result *result, wm_result *from, wm_error *err);

/* Takes `job` over, also on failure. NULL passes on the error in *err. */
wm_status wm_result_add_job(wm_result *plan, wm_result *job, wm_error *err);
/* Whether the fault is the system's or a cancellation, so that another try may go better. */
static inline bool wm_status_may_pass(wm_status status)
{
    return status == WM_ERR_IO || status == WM_ERR_MEMORY || status == WM_ERR_CANCELLED;
}

/* The text of the kernel's first note of this kind, or NULL. */
const char *wm_kernel_note(const wm_kernel_result *kernel, wm_note_kind kind);
/* Whether it was salvaged, or tells of something else that its trace has lost. */
bool wm_kernel_is_partial(const wm_kernel_result *kernel);
/* Whether its figures were scaled up from some of its blocks. */
bool wm_kernel_is_sampled(const wm_kernel_result *kernel);
/* The start of a further note of a sampled kernel, whose sample may not stand for it. */
#define WM_SAMPLE_DOUBT "the sample may be far off"
bool wm_sample_is_doubtful(const wm_kernel_result *kernel);
uint64_t wm_launch_number(const wm_result *result, const wm_kernel_result *kernel);

/* The start of the warning that a trace is from another architecture than the preset's. */
#define WM_OTHER_GPU_WARNING "the trace is of code for sm_"
/* The text of the kernel's first warning that is, or is not, of that kind; or NULL. */
const char *wm_kernel_warning(const wm_kernel_result *kernel, bool of_other_gpu);

/* Why the kernel leaves part of its work undone, or NULL if it does not. */
const char *wm_kernel_incomplete(const wm_kernel_result *kernel);

/* Orders a sweep's kernels fastest first. Those that do less work than another shape of the same
 * workload, kernel and parameters get a note that says so, and all incomplete ones go last. */
wm_status wm_result_rank(wm_result *result, wm_error *err);
/* Takes back the notes that ranking added, so that the entries can be ranked among others. */
void wm_result_unrank(wm_result *result);
/* Ranks all of a sweep's entries. If it has none but skipped ones, that is a job's `failure`, and
 * otherwise an error. `first_skip` is the whole message of the first, or NULL. */
wm_status wm_result_conclude(wm_result *result, const char *first_skip, wm_error *err);
/* Whether entry `at` of a ranked shard may be the best of the whole. A later one than the first can
 * be, if other shards show that those before it leave work undone. */
bool wm_may_be_best(const wm_result *shard, size_t at);
/* After ranking, takes the advice off all entries but the first. If others had some and that has
 * none, it gets a note that says so. */
wm_status wm_result_keep_best_advice(wm_result *result, wm_error *err);
/* Sets `ties` in each entry. Ranking does so itself. */
void wm_result_mark_ties(wm_result *result);
bool wm_times_tie(const wm_gpu_result *gpu, const wm_kernel_result *faster,
                  const wm_kernel_result *slower);
/* Whether they have the same workload, kernel, parameters and domain. */
bool wm_same_job(const wm_kernel_result *a, const wm_kernel_result *b);

#endif
