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
