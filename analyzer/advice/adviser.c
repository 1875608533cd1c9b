#include "analyzer/advice/adviser.h"

#include <stdlib.h>
#include <string.h>

#include "analyzer/advice/layouts.h"
#include "analyzer/advice/shapes.h"
#include "base/index.h"

/* As a source, it only borrows `all`, and is never closed. */
typedef struct {
    wm_source source;
    wm_source *all;
    const wm_advice_request *request;
    wm_gpu gpu;
    wm_trials trials;
    wm_arena arena;
    wm_index kinds; /* of launch */
    struct {
        size_t position;
        wm_advice *advice;
    } given[WM_ADVISED_LAUNCHES];
    size_t position; /* of the next launch */
    bool found_array;
} adviser;

/* By time. Those that gain nothing go by the waste that they leave, since their times are noise. */
static int compare_suggestions(const void *left, const void *right)
{
    const wm_suggestion_result *a = left, *b = right;
    const uint64_t a_waste = wm_outcome_waste(&a->after);
    const uint64_t b_waste = wm_outcome_waste(&b->after);
    if (a->after.time_ns != b->after.time_ns && (a->gains || b->gains))
        return WM_COMPARE(a->after.time_ns, b->after.time_ns);
    if (a_waste != b_waste)
        return WM_COMPARE(a_waste, b_waste);
    if (a->after.warps_per_sm != b->after.warps_per_sm)
        return WM_COMPARE(b->after.warps_per_sm, a->after.warps_per_sm);
    if (a->edit_count != b->edit_count)
        return WM_COMPARE(a->edit_count, b->edit_count);
    return a->edits->kind != b->edits->kind ? WM_COMPARE(a->edits->kind, b->edits->kind)
                                            : strcmp(a->edits->title, b->edits->title);
}

static wm_status keep_advice(adviser *self, const wm_search *search, wm_advice **kept,
                             wm_error *err)
{
    wm_trials *trials = &self->trials;
    const size_t count = trials->suggestions.count;
    if (count)
        qsort(trials->suggestions.items, count, sizeof(wm_suggestion_result), compare_suggestions);
    const wm_advice advice = {
        trials->before,
        wm_arena_copy(&self->arena, trials->suggestions.items, count, sizeof(wm_suggestion_result)),
        count,
        wm_arena_copy(&self->arena, search->remarks.items, search->remarks.count, sizeof(char *)),
        search->remarks.count,
        1};
    *kept = wm_arena_copy(&self->arena, &advice, 1, sizeof advice);
    return *kept && advice.suggestions && advice.remarks ? WM_OK : wm_fail_memory(err);
}

/* Says what waste the search passes over, so that silence is not taken for a clean bill. */
static wm_status remark_on_scope(wm_search *search, wm_error *err)
{
    bool is_searched = false, is_left_out = false;
    const wm_site_result *other = NULL;
    for (size_t i = 0; i < search->before->site_count; i++) {
        const wm_site_result *site = &search->before->sites[i];
        if (site->counts.transactions <= site->counts.ideal_transactions)
            continue;
        if (site->space != WM_SPACE_GLOBAL && site->space != WM_SPACE_SHARED)
            other = other ? other : site;
        else if (search->only_array && strcmp(site->array, search->only_array) == 0)
            is_searched = true;
        else
            is_left_out = true;
    }
    if (other)
        WM_TRY(wm_search_remark(search, err,
                                "Accesses to %s memory go beyond their ideal, and get no advice; "
                                "'warpmem explain' shows why they do.",
                                wm_space_names[other->space]));
    if (!search->only_array || is_searched || !is_left_out)
        return WM_OK;
    return wm_search_remark(search, err,
                            "Only %s was searched, and it has no excess sectors or bank conflicts.",
                            search->only_array);
}

static wm_status search_and_try(adviser *self, wm_search *search, wm_relauncher *relauncher,
                                wm_error *err)
{
    const wm_outcome *before = &self->trials.before;
    WM_TRY(remark_on_scope(search, err));
    if (before->shared_bank_conflicts)
        WM_TRY(wm_search_shared(search, err));
    if (before->global_excess)
        WM_TRY(wm_search_global(search, err));
    WM_TRY(wm_try_layouts(&self->trials, search, err));
    return search->only_array ? WM_OK : wm_try_shapes(&self->trials, search, relauncher, err);
}

static wm_status advise(adviser *self, const wm_kernel *kernel, wm_advice **advice, wm_error *err)
{
    const wm_advice_request *request = self->request;
    wm_kernel_result before;
    WM_TRY(wm_trials_begin(&self->trials, kernel, &before, err));
    for (size_t i = 0; request->only_array && i < before.site_count; i++)
        self->found_array |= strcmp(before.sites[i].array, request->only_array) == 0;
    wm_search search = {.gpu = &self->gpu,
                        .kernel = kernel,
                        .before = &before,
                        .only_array = request->only_array,
                        .arena = &self->arena};
    wm_relauncher relauncher = {.kernel = kernel,
                                .maker = request->has_code ? request->entry : NULL,
                                .position = self->position};
    wm_status status = search_and_try(self, &search, &relauncher, err);
    if (status == WM_OK)
        status = keep_advice(self, &search, advice, err);
    wm_relauncher_free(&relauncher);
    free(search.fixes.items);
    free(search.remarks.items);
    free(search.widened.items);
    return status;
}

static wm_status see_launch(adviser *self, const wm_kernel *kernel, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    const size_t known = self->kinds.count;
    size_t kind = 0;
    wm_index_key_text(&self->kinds, launch->name);
    wm_index_key_text(&self->kinds, wm_dim3_format(launch->grid).text);
    wm_index_key_text(&self->kinds, wm_dim3_format(launch->block).text);
    if (!wm_index_find(&self->kinds, &kind))
        return wm_fail_memory(err);
    if (kind >= WM_ADVISED_LAUNCHES)
        return WM_OK;
    if (kind < known) {
        self->given[kind].advice->launches++;
        return WM_OK;
    }
    self->given[kind].position = self->position;
    return advise(self, kernel, &self->given[kind].advice, err);
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    adviser *self = (adviser *)source;
    WM_TRY(self->all->next_kernel(self->all, kernel, err));
    if (*kernel && see_launch(self, *kernel, err) != WM_OK) {
        (*kernel)->close(*kernel);
        *kernel = NULL;
        return err->status;
    }
    self->position++;
    return WM_OK;
}

static wm_status start(adviser *self, const wm_advice_request *request, wm_error *err)
{
    const wm_analysis *analysis = &request->entry->analysis;
    *self = (adviser){
        .source = {.next_kernel = next_kernel},
        .request = request,
        .trials = {.player = {.gpu = &self->gpu,
                              .sample = wm_sample_mode_of(analysis->samples, analysis->warms_up)},
                   .jobs = analysis->jobs,
                   .warms_up = analysis->warms_up,
                   .arena = &self->arena}};
    return wm_gpu_changed(analysis->preset, analysis->changes, &self->gpu, err);
}

static void finish(adviser *self, wm_arena *heir)
{
    wm_arena_adopt(heir, &self->arena);
    wm_trials_free(&self->trials);
    wm_index_free(&self->kinds);
}

wm_status wm_analyze_and_advise(wm_source *source, const wm_advice_request *request,
                                wm_result *result, wm_error *err)
{
    adviser self;
    WM_TRY(start(&self, request, err));
    self.all = source;
    const size_t first = result->kernels.count;
    wm_status status = wm_analyze_source(&self.source, &request->entry->analysis, result, err);
    for (size_t i = 0; status == WM_OK && i < WM_MIN(self.kinds.count, WM_ADVISED_LAUNCHES); i++)
        result->kernels.items[first + self.given[i].position].advice = self.given[i].advice;
    if (status == WM_OK && request->only_array && !self.found_array)
        status = wm_fail(err, WM_ERR_USAGE,
                         "--array: nothing accesses an array '%.80s'; 'warpmem analyze' lists them",
                         request->only_array);
    finish(&self, &result->arena);
    return status;
}

static wm_status find_kernel(adviser *self, const char *name, wm_kernel **found, wm_error *err)
{
    for (size_t position = 0;; position++) {
        wm_kernel *kernel = NULL;
        WM_TRY(self->all->next_kernel(self->all, &kernel, err));
        if (!kernel)
            return WM_OK;
        const bool is_named = strcmp(kernel->launch.name, name) == 0;
        wm_kernel *passed_over = is_named || !*found ? *found : kernel;
        if (passed_over != kernel) {
            *found = kernel;
            self->position = position;
        }
        if (passed_over)
            passed_over->close(passed_over);
        if (is_named)
            return WM_OK;
    }
}

wm_status wm_advise_entry(const wm_advice_request *request, const char *kernel_name,
                          wm_arena *arena, const wm_advice **advice, wm_error *err)
{
    const wm_sweep_entry *entry = request->entry;
    adviser self;
    WM_TRY(start(&self, request, err));
    WM_TRY(entry->open(entry->subject, &entry->config, &self.all, err));
    wm_kernel *kernel = NULL;
    wm_advice *made = NULL;
    wm_status status = find_kernel(&self, kernel_name, &kernel, err);
    if (status == WM_OK && kernel)
        status = advise(&self, kernel, &made, err);
    if (kernel)
        kernel->close(kernel);
    self.all->close(self.all);
    finish(&self, arena);
    *advice = made;
    return status;
}
