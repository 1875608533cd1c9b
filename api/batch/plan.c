/* Gathers a plan's sections, gives each job the defaults, and checks all that needs no other file.
 */
#include "api/batch/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/index.h"
#include "traces/input.h"

typedef struct {
    wm_plan_file *plan;
    wm_plan_job defaults;
    wm_plan_target target;
    wm_index names; /* of the jobs */
} builder;

void wm_plan_file_free(wm_plan_file *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        free(plan->jobs.items[i].settings.items);
    free(plan->jobs.items);
    wm_arena_free(&plan->arena);
}

static wm_status fail_too_many(wm_error *err)
{
    return wm_fail(err, WM_ERR_LIMIT,
                   "the plan has more than %d jobs, counting each once for each of its GPUs",
                   WM_PLAN_MAX_SWEEPS);
}

static wm_status add_job(builder *b, wm_span name, uint32_t line, wm_error *err)
{
    wm_plan_file *plan = b->plan;
    const wm_plan_job job = {.name = wm_arena_text(&plan->arena, name.start, name.length),
                             .line = line};
    size_t number = 0;
    if (plan->jobs.count == WM_PLAN_MAX_SWEEPS)
        return fail_too_many(err);
    wm_index_key_text(&b->names, job.name ? job.name : "");
    if (!job.name || !wm_index_find(&b->names, &number))
        return wm_fail_memory(err);
    if (number < plan->jobs.count)
        return wm_fail(err, WM_ERR_INPUT, "there is already a job '%.60s', on line %u; rename one",
                       job.name, plan->jobs.items[number].line);
    if (!WM_PUSH(plan->jobs, job))
        return wm_fail_memory(err);
    b->target.job = &plan->jobs.items[number];
    return WM_OK;
}

static wm_status on_section(void *context, wm_span name, uint32_t line, wm_error *err)
{
    builder *b = context;
    if (wm_span_is(name, "defaults") || wm_span_is(name, "default")) {
        b->target.job = &b->defaults;
        return WM_OK;
    }
    if (wm_span_skip(&name, "job "))
        name = wm_span_trim(name);
    if (!name.length)
        return wm_fail(err, WM_ERR_INPUT, "the job has no name; write one as in [transpose]");
    return add_job(b, name, line, err);
}

static wm_status on_entry(void *context, const wm_plan_key *key, wm_span value, uint32_t line,
                          wm_error *err)
{
    return wm_plan_add_entry(&((builder *)context)->target, key, value, line, err);
}

static bool inherit(wm_plan_job *job, const wm_plan_job *defaults)
{
    const wm_plan_job own = *job;
    *job = (wm_plan_job){.name = own.name, .line = own.line};
    bool fits = true;
    for (size_t i = 0; i < defaults->settings.count && fits; i++) {
        const wm_setting *by_default = &defaults->settings.items[i];
        bool holds = by_default->value != NULL;
        for (size_t k = 0; k < own.settings.count && holds; k++)
            holds = !wm_setting_overrides(&own.settings.items[k], by_default);
        fits = !holds || WM_PUSH(job->settings, *by_default);
    }
    for (size_t i = 0; i < own.settings.count && fits; i++)
        fits = !own.settings.items[i].value || WM_PUSH(job->settings, own.settings.items[i]);
    free(own.settings.items);
    return fits;
}

wm_status wm_plan_set_options(const wm_plan_job *job, wm_options *options, uint32_t *line,
                              wm_error *err)
{
    for (size_t i = 0; i < job->settings.count; i++) {
        const wm_setting *setting = &job->settings.items[i];
        *line = setting->line;
        if (setting->key->kind > WM_PLAN_GPUS)
            WM_TRY(wm_options_set(options, setting->key->option, setting->value, err));
    }
    return WM_OK;
}

static const wm_setting *first_of(const wm_plan_job *job, wm_plan_key_kind kind)
{
    for (size_t i = 0; i < job->settings.count; i++)
        if (job->settings.items[i].key->kind == kind && job->settings.items[i].value)
            return &job->settings.items[i];
    return NULL;
}

static wm_status check_job(wm_plan_file *plan, const wm_plan_job *job, uint32_t *line,
                           wm_error *err)
{
    *line = job->line;
    if (!first_of(job, WM_PLAN_WORKLOADS)) {
        wm_suggestion near = {.typed = wm_span_of(job->name)};
        wm_suggestion_consider(&near, "defaults");
        return wm_fail(err, WM_ERR_INPUT, "the job '%.60s' has no workload; %s", job->name,
                       near.best ? "did you mean [defaults]?" : "add `workload = FILE`");
    }
    plan->sweeps += !first_of(job, WM_PLAN_GPUS);
    for (size_t i = 0; i < job->settings.count; i++)
        plan->sweeps += job->settings.items[i].key->kind == WM_PLAN_GPUS;
    if (plan->sweeps > WM_PLAN_MAX_SWEEPS)
        return fail_too_many(err);
    wm_options *trial = wm_options_new(err);
    const wm_status status = trial ? wm_plan_set_options(job, trial, line, err) : err->status;
    wm_options_free(trial);
    /* The fault is the file's, and not the command line's. */
    return status == WM_ERR_USAGE ? err->status = WM_ERR_INPUT : status;
}

static wm_status build(builder *b, wm_span text, uint32_t *line, wm_error *err)
{
    wm_plan_file *plan = b->plan;
    WM_TRY(wm_plan_scan(text, &(wm_plan_listener){on_section, on_entry, b}, line, err));
    *line = 0;
    const wm_setting *workload = first_of(&b->defaults, WM_PLAN_WORKLOADS);
    if (!plan->jobs.count && !workload)
        return wm_fail(err, WM_ERR_INPUT,
                       "no jobs; a plan has sections such as [mine], each with `workload = FILE`. "
                       "For one workload, use `warpmem sweep`");
    if (!plan->jobs.count)
        WM_TRY(add_job(b, wm_span_of(workload->value), workload->line, err));
    for (size_t i = 0; i < plan->jobs.count; i++) {
        if (!inherit(&plan->jobs.items[i], &b->defaults))
            return wm_fail_memory(err);
        WM_TRY(check_job(plan, &plan->jobs.items[i], line, err));
    }
    return WM_OK;
}

static wm_status parse(const char *path, const char *name, wm_span text, wm_plan_file *plan,
                       wm_error *err)
{
    const char *slash = strrchr(path, '/');
    builder b = {.plan = plan};
    b.target =
        (wm_plan_target){&b.defaults, {path, slash ? (size_t)(slash - path) + 1 : 0}, &plan->arena};
    uint32_t line = 0;
    const wm_status status = build(&b, text, &line, err);
    free(b.defaults.settings.items);
    wm_index_free(&b.names);
    if (status == WM_OK)
        return WM_OK;
    return line ? wm_error_prefix(err, "%s:%u: ", name, line) : wm_error_prefix(err, "%s: ", name);
}

wm_status wm_plan_file_read(const char *path, wm_plan_file *plan, wm_error *err)
{
    wm_input *input = wm_input_open(path, err);
    if (!input)
        return err->status;
    wm_buffer text = {0};
    const bool is_read = wm_input_read_text(input, WM_PLAN_MAX_BYTES, &text, err) == WM_OK;
    const wm_status status =
        is_read ? parse(path, wm_input_name(input), wm_buffer_span(&text), plan, err) : err->status;
    wm_buffer_free(&text);
    wm_input_close(input);
    return status;
}

/* A heading or a workload's entry. Neither is a line of a pattern, of CUDA source or of a trace. */
static bool is_sign_of_plan(wm_span line)
{
    line = wm_span_trim(line);
    if (!line.length || line.start[line.length - 1] == ';')
        return false;
    wm_span name;
    wm_span_split(&line, "=:", &name);
    const wm_plan_key *key = line.start ? wm_plan_key_find(wm_span_trim(name)) : NULL;
    return key ? key->kind == WM_PLAN_WORKLOADS
               : name.length > 2 && name.start[0] == '[' && name.start[1] != '[' &&
                     name.start[name.length - 1] == ']';
}

bool wm_is_plan(const char *path)
{
    struct stat info;
    wm_error unused;
    wm_input *input =
        stat(path, &info) == 0 && S_ISREG(info.st_mode) ? wm_input_open(path, &unused) : NULL;
    wm_span head = {0};
    bool is_plan = false;
    if (input && wm_input_peek(input, &head, &unused) == WM_OK)
        for (wm_span line; !is_plan && wm_span_split(&head, "\r\n", &line);)
            is_plan = is_sign_of_plan(line);
    wm_input_close(input);
    return is_plan;
}
