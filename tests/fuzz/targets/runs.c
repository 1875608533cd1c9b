/* Cheap runs of what a parser has accepted. An input's length chooses among the commands and
 * formats, so that seeds can be plain files and an input still always does the same. */
#include <string.h>
#include <sys/stat.h>

#include "tests/fuzz/targets/parts.h"

static const char small_preset[] = "base = h100\nname = small\nsms = 2\n"
                                   "eager_sms = 1\nl2_kib = 64\nl2_slices = 4\nl1_kib = 16\n";
static wm_gpu small_gpu;

const char *const report_formats[] = {"text", "json", "csv", "summary-csv", "md", "html", "svg"};

static void copy_here(const char *path, wm_span content)
{
    save_file(strrchr(path, '/') + 1, content);
}

void prepare_runs(void)
{
    wm_error err;
    add_project_files("tests/fuzz/workloads/*", copy_here);
    save_file("small.ini", wm_span_of(small_preset));
    promise(wm_gpu_load("small.ini", &small_gpu, &err) == WM_OK, "the small GPU is sound", &err);
}

void set_option(wm_options *options, const char *name, const char *value)
{
    wm_error err;
    promise(wm_options_set(options, name, value, &err) == WM_OK, name, &err);
}

wm_options *small_options(void)
{
    wm_error err;
    wm_options *options = wm_options_new(&err);
    promise(options, "there are options", &err);
    options->has_gpu = true;
    options->gpu = small_gpu;
    set_option(options, "jobs", "1");
    set_option(options, "max-instructions", INSTRUCTION_BUDGET);
    return options;
}

wm_options *small_launch_options(void)
{
    wm_options *options = small_options();
    set_option(options, "grid", "2");
    return options;
}

wm_result *run_workload(wm_result *(*run)(wm_workload *, const wm_options *, wm_error *),
                        const char *name, const wm_options *options, wm_error *err)
{
    wm_workload *workload = wm_workload_open(name, err);
    wm_result *result = workload ? run(workload, options, err) : NULL;
    wm_workload_free(workload);
    return result;
}

wm_status use_result(wm_result *result, size_t choice, const wm_error *err)
{
    if (!result)
        return err->status;
    wm_error refusal;
    const char *format = report_formats[choice % WM_ARRAY_LEN(report_formats)];
    if (strcmp(format, "json") == 0 && result->view != WM_VIEW_EXPLANATION)
        check_saved(result);
    else
        check_rendered(wm_result_render(result, format, &refusal), &refusal);
    wm_result_free(result);
    return WM_OK;
}

wm_status use_diff(wm_diff *diff, size_t choice, const wm_error *err)
{
    static const char *const formats[] = {"text", "md", "html", "json", "csv"};
    if (!diff)
        return err->status;
    wm_error refusal;
    check_rendered(wm_diff_render(diff, formats[choice % WM_ARRAY_LEN(formats)], &refusal),
                   &refusal);
    wm_diff_free(diff);
    return WM_OK;
}

typedef wm_status writer_fn(wm_workload *, const wm_options *, const char *, wm_error *);

static wm_status convert(writer_fn *write, const char *name, const wm_options *options,
                         wm_error *err)
{
    wm_workload *workload = wm_workload_open(name, err);
    const wm_status status = workload ? write(workload, options, "converted", err) : err->status;
    wm_workload_free(workload);
    WM_TRY(status);
    wm_options *plain = small_options();
    wm_result *result = run_workload(wm_analyze, "converted", plain, err);
    promise(result || err->status != WM_ERR_INPUT, "a trace that we wrote can be read", err);
    wm_result_free(result);
    wm_options_free(plain);
    return WM_OK;
}

enum { ADVISE, EXPLAIN, WATCH, OVERLAP, RESHAPE, WRITE_WMT, WRITE_CSV, CHOICES = 16 };

/* What analyzing accepts, the other commands may still refuse. */
static void run_another(const char *name, wm_options *options, size_t choice)
{
    wm_error err;
    const size_t command = choice % CHOICES;
    const wm_status status =
        command == ADVISE ? use_result(run_workload(wm_advise, name, options, &err), choice, &err)
        : command == EXPLAIN
            ? use_result(run_workload(wm_explain, name, options, &err), choice, &err)
        : command == WRITE_WMT ? convert(wm_write_trace, name, options, &err)
        : command == WRITE_CSV ? convert(wm_write_csv_trace, name, options, &err)
                               : WM_OK;
    if (status != WM_OK)
        check_refusal(&err);
    if (command != RESHAPE)
        return;
    set_option(options, "block", "16x2");
    if (use_result(run_workload(wm_analyze, name, options, &err), choice, &err) != WM_OK)
        check_refusal(&err);
}

wm_status use_workload(const char *name, wm_options *options, size_t choice, wm_error *err)
{
    if (choice % CHOICES == WATCH) {
        set_option(options, "misses", NULL);
        set_option(options, "timeline", NULL);
    } else if (choice % CHOICES == OVERLAP) {
        set_option(options, "overlap", NULL);
    }
    const wm_status status = use_result(run_workload(wm_analyze, name, options, err), choice, err);
    if (status == WM_OK)
        run_another(name, options, choice);
    wm_options_free(options);
    return status;
}
