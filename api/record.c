/* Recording a CUDA program. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/options.h"
#include "traces/record/program.h"
#include "traces/wmt/wmt.h"

#define RECORDER_VARIABLE "WARPMEM_RECORDER"
#define RECORDER_FILE "libwarpmem-record.so"

struct wm_recording {
    wm_program program;
    wm_output *output;
};

static wm_status find_recorder(char path[PATH_MAX], wm_error *err)
{
    const char *named = getenv(RECORDER_VARIABLE);
    if (named && *named)
        return realpath(named, path)
                   ? WM_OK
                   : wm_fail(err, WM_ERR_INPUT, RECORDER_VARIABLE ": there is no file %.200s",
                             named);
    /* From the program's folder: where the build leaves it, and where it is installed. */
    static const char *const places[] = {RECORDER_FILE, WARPMEM_RECORDER_FOLDER "/" RECORDER_FILE};
    char *name = realpath("/proc/self/exe", path) ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < WM_ARRAY_LEN(places); i++) {
        snprintf(name, (size_t)(path + PATH_MAX - name), "%s", places[i]);
        if (name != path && access(path, R_OK) == 0)
            return WM_OK;
    }
    if (*WARPMEM_RECORDER_LACKS)
        return wm_fail(err, WM_ERR_INPUT,
                       "this build cannot record, since it did not find: %s\n"
                       "Install CUDA's toolkit with its Compute Sanitizer API, and build again; "
                       "docs/record.md says how.",
                       WARPMEM_RECORDER_LACKS);
    return wm_fail(
        err, WM_ERR_INPUT,
        "%.400s is missing; copy it there from the build, or name it in " RECORDER_VARIABLE, path);
}

static wm_status start(wm_recording *recording, const char *const *program, const char *path,
                       wm_error *err)
{
    char recorder[PATH_MAX];
    if (!program || !program[0])
        return wm_fail(err, WM_ERR_USAGE, "name the program to record, after --");
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return wm_fail(err, WM_ERR_USAGE, "standard output is the program's, so add -o FILE.wmt");
    WM_TRY(find_recorder(recorder, err));
    recording->output = wm_output_open(path, err);
    if (!recording->output)
        return err->status;
    const wm_status status = wm_program_start(&recording->program, program, recorder, err);
    if (status != WM_OK) {
        wm_program_finish(&recording->program);
        wm_output_close(recording->output, status, err);
    }
    return status;
}

wm_recording *wm_record_start(const char *const *program, const wm_options *options,
                              const char *path, wm_error *err)
{
    wm_recording *recording = calloc(1, sizeof *recording);
    if (!recording) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    options = wm_options_or_defaults(options);
    recording->program.harvest.filter =
        (wm_record_filter){options->kernels.items, options->kernels.count, options->launches.items,
                           options->launches.count, options->max_size};
    if (start(recording, program, path, err) == WM_OK)
        return recording;
    free(recording);
    return NULL;
}

int32_t wm_record_process(const wm_recording *recording)
{
    return recording->program.process;
}

static wm_status explain_nothing(const wm_harvest *harvest, wm_error *err)
{
#define NOTHING "nothing was recorded, so no file is written: "
    if (harvest->losses.length)
        return wm_fail(err, WM_ERR_INPUT, NOTHING "%s", harvest->losses.bytes);
    if (!harvest->seen)
        return wm_fail(err, WM_ERR_INPUT,
                       NOTHING "the program launched no kernel, or the driver did not load the "
                               "recorder (see docs/record.md)");
    if (!harvest->matched)
        return wm_fail(err, WM_ERR_INPUT, NOTHING "--kernel matches none of these:\n%s",
                       wm_buffer_view(&harvest->passed));
    if (harvest->wanted)
        return wm_fail(err, WM_ERR_INPUT, NOTHING "the program ended as its launch began");
    return wm_fail(err, WM_ERR_INPUT, NOTHING "--launch names none of the %" PRIu64 " launches",
                   harvest->matched);
}

wm_status wm_record_finish(wm_recording *recording, wm_record_outcome *outcome, wm_error *err)
{
    wm_program *program = &recording->program;
    wm_harvest *harvest = &program->harvest;
    wm_status status = wm_wmt_write(&program->source, recording->output, err);
    wm_program_finish(program);
    if (status == WM_OK && !harvest->kept)
        status = explain_nothing(harvest, err);
    const int ended = program->wait_status;
    *outcome = (wm_record_outcome){.exit_status = WIFEXITED(ended) ? WEXITSTATUS(ended) : 0,
                                   .signal = WIFSIGNALED(ended) ? WTERMSIG(ended) : 0,
                                   .launches = harvest->seen,
                                   .recorded = harvest->kept};
    wm_error shown;
    wm_error_set(&shown, WM_OK, "%s", wm_buffer_view(&harvest->losses));
    snprintf(outcome->losses, sizeof outcome->losses, "%s", shown.message);
    status = wm_output_close(recording->output, status, err);
    wm_harvest_free(harvest);
    free(recording);
    return status;
}
