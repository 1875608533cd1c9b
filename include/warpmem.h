/* libwarpmem: what a GPU kernel does to the memory system, without a GPU.
 *
 *     wm_error err;
 *     wm_workload *workload = wm_workload_open("transpose", &err);
 *     wm_result *result = workload ? wm_analyze(workload, NULL, &err) : NULL;
 *     if (!result || wm_result_write(result, "text", NULL, &err) != WM_OK)
 *         fprintf(stderr, "%s\n", err.message);
 *     wm_result_free(result);
 *     wm_workload_free(workload);
 *
 * That takes the sections up to "Reports"; each later one is for one more job. Throughout:
 *
 * - The library has no global state. It never exits, and prints only where it is asked to write.
 * - A function that can fail takes a wm_error last, which must not be NULL. On failure it fills
 *   that, and returns its status, or NULL in place of a handle or a text.
 * - A handle is released by its *_free function, which accepts NULL. Unless a comment says
 *   otherwise, a call keeps none of its arguments: a result outlives its workload and options.
 * - A handle that is passed as const may be shared between threads. Any other is for one thread at
 *   a time. Runs start threads of their own, which have ended when the call returns.
 * - `const wm_options *options` may be NULL, for the defaults.
 * - A file that is written appears whole or not at all. For its path, NULL or "-" means standard
 *   output. */
#ifndef WARPMEM_H
#define WARPMEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum {
    WM_OK = 0,
    WM_ERR_USAGE = 1,  /* an option is wrong, or does not suit the workload */
    WM_ERR_INPUT = 2,  /* a file or text is missing, damaged or not understood */
    WM_ERR_LAUNCH = 3, /* this block shape or these parameters cannot run; others may */
    WM_ERR_LIMIT = 4,  /* the input is past a documented limit, as an endless loop is */
    WM_ERR_IO = 5,     /* the system failed to read or write */
    WM_ERR_MEMORY = 6,
    WM_ERR_CANCELLED = 7 /* the progress callback asked to stop */
} wm_status;

typedef struct {
    wm_status status;
    /* Where, what was found and what to do. It can have several lines, and no control character
     * other than the newlines between them. */
    char message[1024];
} wm_error;

/* ---- What is built in ---- */

/* The library's version, as "MAJOR.MINOR.PATCH". */
const char *wm_version(void);

typedef enum { WM_BUILTIN_PATTERNS = 0, WM_BUILTIN_GPUS = 1 } wm_builtin_kind;

typedef struct {
    const char *name;
    const char *text;      /* the whole pattern or preset, as a start for one's own */
    char description[128]; /* one line */
} wm_builtin;

/* Fills *out with entry number `index`, in order of name. Returns false past the last. */
bool wm_builtin_at(wm_builtin_kind kind, size_t index, wm_builtin *out);

/* ---- Options ---- */

typedef struct wm_options wm_options;

wm_options *wm_options_new(wm_error *err);
void wm_options_free(wm_options *options);

/* Sets an option by its command-line name and spelling: ("block", "32x8"), ("set", "n=1024"), or
 * ("misses", NULL) for one that takes no value. docs/commands.md describes each.
 *
 *   workloads   set+ kernel tune launch+ salvage max-instructions
 *   launches    block grid domain smem regs arg+
 *   CUDA source D+ I+ std compiler
 *   replays     gpu carveout scheduler cold warm-l2 overlap timeline misses sample jobs
 *   sweeps      blocks+ vary+ shard
 *   advice      advise array
 *   explaining  array line site block-index warp request
 *   diffs       before+ after+
 *   checks      max+ min+ waive+ tolerance+ baseline source-root
 *   recording   kernel launch+ max-size
 *
 * Those with a + add to earlier calls, and so do "kernel" and "tune" for a sweep; the others
 * replace. "set" and "vary" also take the keys of the GPU. A function passes over the options of
 * other jobs, so one set can serve a run and its check. */
wm_status wm_options_set(wm_options *options, const char *name, const char *value, wm_error *err);

/* Called before a sweep and after each of its configurations, from any thread but never from two at
 * once. Returning false stops the sweep with WM_ERR_CANCELLED, once those that have begun end. */
typedef bool wm_progress_fn(void *context, uint64_t done, uint64_t total);
void wm_options_on_progress(wm_options *options, wm_progress_fn *callback, void *context);

/* Called often during long replays, from any thread but never from two at once, for a forecast.
 * `share` runs from 0 to 1 over a sweep or a plan, and otherwise over each launch in turn.
 * `could_sample` tells that a launch at hand is replayed in full, though "sample" would serve. */
typedef void wm_share_fn(void *context, double share, bool could_sample);
void wm_options_on_share(wm_options *options, wm_share_fn *callback, void *context);

/* ---- Workloads ---- */

typedef struct wm_workload wm_workload;

/* Opens a built-in pattern by name, a file of a pattern, PTX, CUDA source or a trace, a folder of
 * traces, or "-" for standard input. The format is told by content. A trace that comes from a pipe
 * can be used once. CUDA source is compiled by each run. */
wm_workload *wm_workload_open(const char *name, wm_error *err);
/* Takes the text of a pattern or of PTX. `name` stands for the file in messages and reports. */
wm_workload *wm_workload_from_text(const char *name, const char *text, wm_error *err);
void wm_workload_free(wm_workload *workload);

/* ---- Running ---- */

typedef struct wm_result wm_result;

/* Replays one launch of each kernel, or each launch of a trace. */
wm_result *wm_analyze(wm_workload *workload, const wm_options *options, wm_error *err);
/* The same, and searches for changes that remove waste. Each launch that differs from the earlier
 * ones in kernel, grid or block gets "advice", which its reports lead with. The option "array"
 * limits the search to one. With the option "advise", the other runs add advice too. */
wm_result *wm_advise(wm_workload *workload, const wm_options *options, wm_error *err);
/* Replays each block shape with each combination of the varied parameters, and ranks them. A
 * configuration with several launches is one entry, their sum. */
wm_result *wm_sweep(wm_workload *workload, const wm_options *options, wm_error *err);
/* The same for several patterns, PTX files and CUDA files in one ranking. Their names must differ.
 * A named argument, a parameter or a kernel's name has to fit only one of them. */
wm_result *wm_sweep_several(wm_workload *const *workloads, size_t count, const wm_options *options,
                            wm_error *err);

/* ---- Results ---- */

void wm_result_free(wm_result *result);

/* Whether it was salvaged from a damaged trace, and so leaves something out. */
bool wm_result_is_partial(const wm_result *result);
/* Whether "sample" scaled any of its launches up from a few waves of blocks. */
bool wm_result_is_sampled(const wm_result *result);

/* One per launch, or for a sweep one per configuration, fastest first. */
size_t wm_result_kernel_count(const wm_result *result);
/* Looks a number up by its path in the kernel's JSON entry, such as "totals.time_ns", "block.0" or
 * "sites.2.l1_hit_rate". What is null in JSON is NAN here. */
wm_status wm_result_number(const wm_result *result, size_t kernel, const char *path, double *value,
                           wm_error *err);
/* The same for a text, such as "name", "bottleneck" or "sites.2.source". What is null in JSON is
 * empty here. Release it with wm_text_free. */
char *wm_result_text(const wm_result *result, size_t kernel, const char *path, wm_error *err);

/* Reads results saved as JSON ("-" is standard input) and merges them into one. */
wm_result *wm_result_read(const char *const *paths, size_t count, wm_error *err);
/* Reads one from what wm_result_render gave as "json". `name` stands for the file in messages. */
wm_result *wm_result_from_json(const char *name, const char *json, wm_error *err);

/* ---- Reports ---- */

/* The format that `path`'s ending asks for, or "text" when it asks for none. */
const char *wm_format_for_path(const char *path);
/* Fails unless `format` is one that the next two take: "text", "json", "csv", "summary-csv", "md",
 * "html" or "svg". */
wm_status wm_check_format(const char *format, wm_error *err);
char *wm_result_render(const wm_result *result, const char *format, wm_error *err);
/* Releases any `char *` that the library returns. It is free(), for callers that lack ours. */
void wm_text_free(char *text);
/* Markdown that goes to a file gets its plots beside it. */
wm_status wm_result_write(const wm_result *result, const char *format, const char *path,
                          wm_error *err);
/* Fails as writing to `path` would, without writing: call it before a long run. */
wm_status wm_check_writable(const char *path, wm_error *err);

/* ---- Explaining ---- */

/* Analyzes the workload and picks one request: by default the worst of the worst site. The options
 * array, line and site narrow the sites, and block-index, warp and request the requests. Rendering
 * the result as "text", "md", "html", "svg" or "json" then draws that request and names the cause
 * of its cost; docs/explain.md shows how. It is an error if nothing fits. */
wm_result *wm_explain(wm_workload *workload, const wm_options *options, wm_error *err);
/* Does the same to a result that is at hand, which holds only the worst request of each site. The
 * options kernel, launch and block narrow its entries; of a sweep's, the fastest that fits is used.
 * On failure the result is as it was. */
wm_status wm_result_explain(wm_result *result, const wm_options *options, wm_error *err);

/* ---- Checking ---- */

/* The outcome of holding a result to budgets and a baseline. It needs neither result afterwards. */
typedef struct wm_verdict wm_verdict;

/* A budget is an option: ("max", "sectors_over_ideal=1.25,array=in"). The option "baseline" is only
 * the path that messages give for the baseline; the caller reads it, with wm_result_read. */

/* Fails as wm_result_check would if the options alone are at fault: call it before a long run. */
wm_status wm_check_budgets(const wm_options *options, bool has_baseline, wm_error *err);
/* `baseline` may be NULL. A broken budget is no error, but a verdict that has not passed. A check
 * that could test nothing is an error. It reads source files, to find their paths and columns. */
wm_verdict *wm_result_check(const wm_result *result, const wm_result *baseline,
                            const wm_options *options, wm_error *err);
void wm_verdict_free(wm_verdict *verdict);

bool wm_verdict_passed(const wm_verdict *verdict);
/* The formats are "text", "sarif", "json" and "md". */
char *wm_verdict_render(const wm_verdict *verdict, const char *format, wm_error *err);
wm_status wm_verdict_write(const wm_verdict *verdict, const char *format, const char *path,
                           wm_error *err);

/* ---- Operands ---- */

/* What a user names where more than a workload will do. */
typedef struct wm_operand wm_operand;

typedef enum {
    WM_OPERAND_WORKLOAD = 0,
    WM_OPERAND_RESULT = 1, /* saved as JSON */
    WM_OPERAND_PROFILE = 2 /* a CSV export from Nsight Compute */
} wm_operand_kind;

/* Opens what wm_workload_open does, a saved result or a profile, and tells them apart by content.
 * The file is read once, so it may be a pipe, and it may be compressed. */
wm_operand *wm_operand_open(const char *name, wm_error *err);
/* A workload, as from wm_workload_from_text. */
wm_operand *wm_operand_from_text(const char *name, const char *text, wm_error *err);
void wm_operand_free(wm_operand *operand);

wm_operand_kind wm_operand_kind_of(const wm_operand *operand);
/* NULL unless it is a workload. It lasts as long as the operand. */
wm_workload *wm_operand_workload(wm_operand *operand);
/* Reads the saved result, which can be done once and ignores `options`. Or analyzes the workload,
 * or sweeps it if the options list block shapes or vary a parameter. A profile is an error. */
wm_result *wm_operand_result(wm_operand *operand, const wm_options *options, wm_error *err);

/* ---- Diffs ---- */

typedef struct wm_diff wm_diff;

/* Compares two results by launch and by line. They must outlive the diff. */
wm_diff *wm_diff_results(const wm_result *before, const wm_result *after, wm_error *err);
/* Compares the results of two operands, which may be the same workload, or sets one beside a
 * profile, in either order. The options are for each workload. "before" and "after" add a setting
 * for that side alone: an option and its value, as in "block=32x8", or what "set" takes. */
wm_diff *wm_diff_operands(wm_operand *before, wm_operand *after, const wm_options *options,
                          wm_error *err);
void wm_diff_free(wm_diff *diff);

/* Whether any figure differs. Beside a profile: whether an exact one disagrees with it. */
bool wm_diff_changed(const wm_diff *diff);

/* The formats are "text", "md", "html", "json" and "csv". */
char *wm_diff_render(const wm_diff *diff, const char *format, wm_error *err);
wm_status wm_diff_write(const wm_diff *diff, const char *format, const char *path, wm_error *err);

/* ---- Plans ---- */

/* Sweeps each job of the plan file at `path` on each of its GPUs. A job that fails does not fail
 * the call: see wm_result_job. The options are shard, jobs and advise; the plan holds the rest.
 * Progress counts jobs on GPUs. docs/batch.md describes plans. */
wm_result *wm_run_plan(const char *path, const wm_options *options, wm_error *err);
/* Whether the file looks like a plan. It need not be a sound one. */
bool wm_is_plan(const char *path);

/* One job of a plan on one GPU. It lasts as long as the plan's result. */
typedef struct {
    const char *name, *gpu;
    const char *failure;     /* NULL, or why it has no entries */
    const wm_result *result; /* as a sweep gives it */
} wm_job;

/* A plan's result has jobs and no kernels; any other has no jobs. */
size_t wm_result_job_count(const wm_result *result);
size_t wm_result_failed_jobs(const wm_result *result);
/* In the plan's order. All NULL past the last. */
wm_job wm_result_job(const wm_result *result, size_t index);

/* ---- Shards ---- */

/* With the option ("shard", "I/N"), wm_sweep and wm_run_plan do part I, from 0, of N.
 * wm_result_read joins the saved parts into the result of the whole, and fails if any is missing,
 * is given twice or does not belong. This one joins those that it can, and leaves in *faults what
 * wm_result_read would have failed with, or WM_OK. Unless that is all of them, the result is
 * partial. */
wm_result *wm_result_read_partial(const char *const *paths, size_t count, wm_error *faults,
                                  wm_error *err);

/* ---- Resuming ---- */

/* A file of finished configurations, from which a run that was killed goes on. */
typedef struct wm_journal wm_journal;

/* Opens or creates the file, and locks it. It fails if another run holds it, or if the file is
 * something else. */
wm_journal *wm_journal_open(const char *path, wm_error *err);
/* Sweeps and plans with these options take from the journal what was done with the same workload
 * contents, options, preset and version, and add the rest. One run at a time may use it. */
void wm_options_use_journal(wm_options *options, wm_journal *journal);
/* How many configurations it held when it was opened, and how many of those runs have taken. */
uint64_t wm_journal_found(const wm_journal *journal);
uint64_t wm_journal_reused(const wm_journal *journal);
/* `outcome` is that of the run and of saving its result. WM_OK removes the file. After a failure
 * it stays if it holds an earlier run's work, or work that the system's failure or a cancellation
 * cut short. Returns whether it stays. Accepts NULL. */
bool wm_journal_close(wm_journal *journal, wm_status outcome);

/* ---- Writing traces ---- */

/* Writes the workload as a .wmt trace. */
wm_status wm_write_trace(wm_workload *workload, const wm_options *options, const char *path,
                         wm_error *err);
/* Writes the workload's requests as a CSV trace. */
wm_status wm_write_csv_trace(wm_workload *workload, const wm_options *options, const char *path,
                             wm_error *err);

/* ---- Recording ---- */

typedef struct wm_recording wm_recording;

typedef struct {
    int32_t exit_status, signal; /* the program's; `signal` is 0 unless one ended it */
    uint64_t launches, recorded;
    char losses[1024]; /* what is missing besides what the filters left out, a line each */
} wm_record_outcome;

/* Starts a CUDA program, to be traced into the .wmt file `path`. Its words end in NULL. The options
 * are kernel, launch and max-size, and must outlive the recording. The recorder's library
 * is looked for in $WARPMEM_RECORDER, or else beside the calling program. */
wm_recording *wm_record_start(const char *const *program, const wm_options *options,
                              const char *path, wm_error *err);
/* The program's process id, for sending it signals. */
int32_t wm_record_process(const wm_recording *recording);
/* Records until the program ends, and releases the recording. *outcome is filled on failure too.
 * The program's own failure is no error, but recording no launch is. */
wm_status wm_record_finish(wm_recording *recording, wm_record_outcome *outcome, wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
