/* A plan file, read and checked: named jobs, each with the options of a sweep. */
#ifndef WM_API_BATCH_PLAN_H
#define WM_API_BATCH_PLAN_H

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

enum {
    WM_PLAN_MAX_BYTES = 1024 * 1024,
    WM_PLAN_MAX_SWEEPS = 4096, /* jobs, each once for each of its GPUs */
    WM_PLAN_MAX_SETTINGS = 512 /* of one section */
};

typedef enum {
    WM_PLAN_WORKLOADS,
    WM_PLAN_GPUS,
    WM_PLAN_FOLDERS,
    WM_PLAN_LIST,     /* its lines add up */
    WM_PLAN_VALUES,   /* NAME=VALUE, ... */
    WM_PLAN_NAMED,    /* NAME=..., for one name */
    WM_PLAN_ARGUMENT, /* [NAME=]VALUE */
    WM_PLAN_ONE,      /* a section has it once, like all below */
    WM_PLAN_PROGRAM,
    WM_PLAN_FLAG
} wm_plan_key_kind;

typedef struct {
    const char *name, *other_name;
    const char *option; /* for wm_options_set */
    wm_plan_key_kind kind;
} wm_plan_key;

typedef struct {
    const wm_plan_key *key;
    const char *name;  /* of the parameter or argument, or "" */
    const char *value; /* as its option takes it; NULL if it only takes a default back */
    uint32_t line;
} wm_setting;

typedef struct {
    const char *name;
    uint32_t line;
    WM_VECTOR(wm_setting) settings; /* once it is read, with the defaults' and with no NULL value */
} wm_plan_job;

/* A zeroed one is empty. */
typedef struct {
    WM_VECTOR(wm_plan_job) jobs;
    size_t sweeps;
    wm_arena arena;
} wm_plan_file;

/* Free it also on failure. */
wm_status wm_plan_file_read(const char *path, wm_plan_file *plan, wm_error *err);
void wm_plan_file_free(wm_plan_file *plan);

/* Sets all of the job's options but the GPU. On failure, *line is that of the setting. */
wm_status wm_plan_set_options(const wm_plan_job *job, wm_options *options, uint32_t *line,
                              wm_error *err);

/* ---- plan_lines.c ---- */

typedef struct {
    wm_status (*on_section)(void *context, wm_span name, uint32_t line, wm_error *err);
    wm_status (*on_entry)(void *context, const wm_plan_key *key, wm_span value, uint32_t line,
                          wm_error *err);
    void *context;
} wm_plan_listener;

/* On failure, *line is where. */
wm_status wm_plan_scan(wm_span text, const wm_plan_listener *listener, uint32_t *line,
                       wm_error *err);

/* ---- plan_keys.c ---- */

/* In any letter case, with '-', '_' or ' ' inside and any dashes in front. NULL if there is none.
 */
const wm_plan_key *wm_plan_key_find(wm_span name);
/* The key that `name` may be a slip for, or NULL. */
const char *wm_plan_key_near(wm_span name);

/* ---- plan_settings.c ---- */

typedef struct {
    wm_plan_job *job;
    wm_span folder; /* the plan's: empty, or with its slash */
    wm_arena *arena;
} wm_plan_target;

/* Adds the settings that one line gives, with their paths as seen from the current folder. */
wm_status wm_plan_add_entry(const wm_plan_target *target, const wm_plan_key *key, wm_span value,
                            uint32_t line, wm_error *err);
/* Whether a job's `own` stands in place of the default. */
bool wm_setting_overrides(const wm_setting *own, const wm_setting *by_default);

#endif
