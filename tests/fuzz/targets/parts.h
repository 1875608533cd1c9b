/* What the files of the targets share. Whatever returns no status here aborts on failure. */
#ifndef WM_TESTS_FUZZ_PARTS_H
#define WM_TESTS_FUZZ_PARTS_H

#include "api/options.h"
#include "tests/fuzz/targets/targets.h"

typedef wm_status fuzz_fn(wm_span input, wm_error *err);
typedef void fuzz_seeds_fn(fuzz_sink *add);

fuzz_fn fuzz_pattern, fuzz_ptx, fuzz_wmt, fuzz_accelsim, fuzz_trace, fuzz_preset, fuzz_plan,
    fuzz_result, fuzz_profile, fuzz_small, fuzz_options, fuzz_journal, fuzz_stream, fuzz_cubin;
fuzz_seeds_fn seed_wmt, seed_tracez, seed_csv, seed_results, seed_small, seed_journal, seed_stream;

/* Like use_workload, and salvages what is damaged. */
wm_status use_trace(const char *name, size_t choice, wm_error *err);

/* Checks the result against itself and the budgets of the options, and explains it. */
void judge(wm_result *result, const wm_options *options, size_t choice);

/* ---- confinement.c ---- */

/* While this is on, no file outside the scratch folder opens and no program starts. */
void confine(bool is_on);
void confine_to_current_folder(void);

/* ---- files.c ---- */

void save_file(const char *path, wm_span content);
wm_buffer load_file(const char *path);
void add_file(const char *path, fuzz_sink *add);
/* `globs` start at the project's root, and have spaces between them. */
void add_project_files(const char *globs, fuzz_sink *add);

/* ---- promises.c ---- */

/* Aborts unless `holds`. `err` may be NULL. */
void promise(bool holds, const char *what, const wm_error *err);
/* A refusal has a message that a terminal can show. */
void check_refusal(const wm_error *err);
/* Frees the text, which is NULL after a refusal. */
void check_rendered(char *text, const wm_error *err);
/* What we save as JSON, we can read. */
void check_saved(const wm_result *result);

/* ---- runs.c ---- */

/* A pattern with a little of everything, in two kernels. */
#define SAMPLE_PATTERN "sample.wm"
/* A gather, with a parameter of each kind. It runs once `index` has contents. */
#define SAMPLE_PTX "sample.ptx"

#define INSTRUCTION_BUDGET "4000"

void prepare_runs(void);
void set_option(wm_options *options, const char *name, const char *value);
/* One thread, a GPU of two SMs and a small budget of instructions. */
wm_options *small_options(void);
/* The same, with a grid of two blocks. */
wm_options *small_launch_options(void);
wm_result *run_workload(wm_result *(*run)(wm_workload *, const wm_options *, wm_error *),
                        const char *name, const wm_options *options, wm_error *err);
/* Renders the result in one format, and frees it. Without a result, gives the error's status. */
wm_status use_result(wm_result *result, size_t choice, const wm_error *err);
/* Runs one of the commands that take a workload. Frees the options. */
wm_status use_workload(const char *name, wm_options *options, size_t choice, wm_error *err);
/* As use_result. */
wm_status use_diff(wm_diff *diff, size_t choice, const wm_error *err);

extern const char *const report_formats[7];

#endif
