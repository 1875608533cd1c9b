#include "analyzer/sweep.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/collect.h"
#include "analyzer/whole.h"
#include "base/buffer.h"
#include "base/team.h"
#include "base/unicode.h"

typedef struct {
    const wm_sweep_plan *plan;
    uint32_t jobs_each;
    size_t count;      /* of the configurations to replay */
    wm_result **parts; /* one for each of those */
    pthread_mutex_t lock;
    size_t started, done;
    double finished; /* configurations, with the shares of those at hand */
    /* Of the first configuration that failed the sweep, and of the first that could not launch. */
    size_t failed_at, skipped_at;
    wm_error failure, skip;
} sweep;

static wm_status list_as_skipped(const wm_sweep_entry *entry, wm_result *part, const char *message,
                                 wm_error *err)
{
    const wm_config *config = &entry->config;
    wm_skipped_result skipped = {.reason =
                                     wm_arena_text(&part->arena, message, strcspn(message, "\n"))};
    const bool kept = skipped.reason &&
                      wm_config_result_copy(&part->arena, entry->kernel_name, config->block,
                                            config->params, config->param_count, &skipped.config) &&
                      wm_gpu_changes_show(entry->analysis.changes, &part->arena, &skipped.config) &&
                      WM_PUSH(part->skipped, skipped);
    return kept ? WM_ERR_LAUNCH : wm_fail_memory(err);
}

static wm_status name_entry(const wm_sweep_entry *entry, wm_error *err)
{
    const wm_config *config = &entry->config;
    wm_buffer name = {0};
    if (*entry->workload)
        wm_buffer_printf(&name, " %s", entry->workload);
    if (wm_dim3_given(config->block))
        wm_buffer_printf(&name, " --block %s", wm_dim3_format(config->block).text);
    for (size_t i = 0; i < config->param_count; i++)
        if (!config->params[i].of_gpu)
            wm_buffer_printf(&name, " --set %s=%s", config->params[i].name,
                             wm_param_format(&config->params[i]).text);
    const wm_gpu_changes changes = entry->analysis.changes;
    for (size_t i = 0; i < changes.count; i++)
        wm_buffer_printf(&name, " --set " WM_GPU_PREFIX "%s=%s", changes.items[i].name,
                         wm_param_format(&changes.items[i]).text);
    if (name.length)
        wm_error_prefix(err, "the sweep stopped at%.300s:\n", name.bytes);
    wm_buffer_free(&name);
    return err->status;
}

static const char *as_saved(wm_arena *arena, const char *name)
{
    wm_buffer valid = {0};
    wm_add_valid(&valid, name);
    const char *kept = valid.failed ? NULL : wm_arena_string(arena, wm_buffer_view(&valid));
    wm_buffer_free(&valid);
    return kept;
}

/* Entries are ranked by their names too, and some may have come back from a file. */
static bool label_entry(wm_result *part, const char *workload, size_t position)
{
    wm_config_result *config =
        part->kernels.count ? &part->kernels.items->config : &part->skipped.items->config;
    config->workload = as_saved(&part->arena, workload);
    config->name = as_saved(&part->arena, config->name);
    config->position = position;
    return config->workload && config->name;
}

/* One configuration's part of the sweep's pace. */
typedef struct {
    sweep *sweep;
    wm_pace whole;
    double share;
} pacer;

/* A configuration with several launches counts as far as the furthest has come. */
static void add_share(void *context, double share, bool could_sample)
{
    pacer *own = context;
    sweep *s = own->sweep;
    if (!own->whole.tell || share <= own->share)
        return;
    pthread_mutex_lock(&s->lock);
    s->finished += share - own->share;
    own->share = share;
    own->whole.tell(own->whole.context, WM_MIN(s->finished / (double)s->count, 1), could_sample);
    pthread_mutex_unlock(&s->lock);
}

typedef struct {
    const wm_sweep_entry *entry;
    uint32_t jobs;
    pacer *pacer;
} replay;

/* Adds one entry to `part`, or none if it fails. */
static wm_status replay_entry(const void *context, wm_result *part, wm_error *err)
{
    const wm_sweep_entry *entry = ((const replay *)context)->entry;
    wm_analysis analysis = entry->analysis;
    analysis.jobs = ((const replay *)context)->jobs;
    analysis.pace = (wm_pace){add_share, ((const replay *)context)->pacer};
    wm_result *launches = wm_result_new(err);
    if (!launches)
        return err->status;
    wm_source *source = NULL;
    wm_status status = entry->open(entry->subject, &entry->config, &source, err);
    if (status == WM_OK) {
        status = wm_analyze_source(source, &analysis, launches, err);
        source->close(source);
    }
    if (status == WM_OK && launches->kernels.count == 1)
        return wm_result_absorb(part, launches, err);
    if (status == WM_OK)
        status = wm_add_whole(launches, entry->kernel_name, part, err);
    wm_result_free(launches);
    return status;
}

static wm_status run_entry(sweep *s, size_t index, wm_error *err)
{
    const wm_sweep_plan *plan = s->plan;
    const size_t position = plan->first + index * plan->stride;
    const wm_sweep_entry *entry = &plan->entries[position];
    wm_result *part = s->parts[index] = wm_result_new(err);
    if (!part)
        return err->status;
    pacer own = {s, entry->analysis.pace, 0};
    wm_status status = plan->take_step(plan->memory, position, replay_entry,
                                       &(replay){entry, s->jobs_each, &own}, part, err);
    add_share(&own, 1, false);
    if (status == WM_OK)
        part->kernels.items->is_baseline = entry->is_baseline;
    if (status == WM_ERR_LIMIT)
        return name_entry(entry, err);
    if (status == WM_ERR_LAUNCH)
        status = list_as_skipped(entry, part, err->message, err);
    if (status != WM_OK && status != WM_ERR_LAUNCH)
        return status;
    return label_entry(part, entry->workload, position) ? status : wm_fail_memory(err);
}

static void keep_first(size_t *first, wm_error *kept, size_t index, const wm_error *err)
{
    if (index < *first) {
        *first = index;
        *kept = *err;
    }
}

static wm_status report_progress(const sweep *s, wm_error *err)
{
    const wm_sweep_plan *plan = s->plan;
    if (plan->progress && !plan->progress(plan->progress_context, s->done, s->count))
        return wm_fail(err, WM_ERR_CANCELLED, "the sweep was cancelled");
    return WM_OK;
}

static void work(void *context, uint32_t member)
{
    (void)member;
    sweep *s = context;
    pthread_mutex_lock(&s->lock);
    while (s->started < s->count && s->failed_at == SIZE_MAX) {
        const size_t index = s->started++;
        pthread_mutex_unlock(&s->lock);
        wm_error err;
        const wm_status status = run_entry(s, index, &err);
        pthread_mutex_lock(&s->lock);
        s->done++;
        if (status == WM_ERR_LAUNCH)
            keep_first(&s->skipped_at, &s->skip, index, &err);
        if ((status != WM_OK && status != WM_ERR_LAUNCH) ||
            (s->failed_at == SIZE_MAX && report_progress(s, &err) != WM_OK))
            keep_first(&s->failed_at, &s->failure, index, &err);
    }
    pthread_mutex_unlock(&s->lock);
}

static wm_status gather(sweep *s, wm_result *result, wm_error *err)
{
    if (s->failed_at != SIZE_MAX) {
        result->failed_at = s->plan->first + s->failed_at * s->plan->stride;
        *err = s->failure;
        return err->status;
    }
    for (size_t i = 0; i < s->count; i++) {
        wm_result *part = s->parts[i];
        s->parts[i] = NULL;
        WM_TRY(wm_result_absorb(result, part, err));
    }
    return wm_result_conclude(result, s->skip.message, err);
}

wm_status wm_sweep_run(const wm_sweep_plan *plan, wm_result *result, wm_error *err)
{
    const size_t count =
        wm_divide_up(plan->entry_count - WM_MIN(plan->first, plan->entry_count), plan->stride);
    const uint32_t threads = (uint32_t)WM_MAX(WM_MIN(plan->jobs, count), 1);
    sweep s = {.plan = plan,
               .jobs_each = plan->jobs / threads,
               .count = count,
               .parts = calloc(count + 1, sizeof(wm_result *)),
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .failed_at = SIZE_MAX,
               .skipped_at = SIZE_MAX};
    wm_team *team = wm_team_new(threads);
    wm_status status = s.parts && team ? report_progress(&s, err) : wm_fail_memory(err);
    if (status == WM_OK) {
        wm_team_run(team, work, &s);
        status = gather(&s, result, err);
    }
    wm_team_free(team);
    for (size_t i = 0; s.parts && i < count; i++)
        wm_result_free(s.parts[i]);
    free(s.parts);
    pthread_mutex_destroy(&s.lock);
    return status;
}
