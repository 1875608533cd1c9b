/* What sweep and batch do around their work: the journal, the progress and the output. */
#ifndef WM_CLI_RESUME_H
#define WM_CLI_RESUME_H

#include "command.h"

#define RESUME_OPTIONS (TAKES(SHARD) | TAKES(JOURNAL) | TAKES(ADVISE))

typedef wm_result *wm_cli_work(const wm_cli_arguments *arguments, const void *context,
                               wm_error *err);

/* Does the work and delivers its result. A plan with a failed job then fails too. */
wm_status wm_cli_run_resumably(const wm_cli_arguments *arguments, wm_cli_work *work,
                               const void *context, wm_error *err);

/* Gives each failed job's reason on standard error. */
void wm_cli_tell_failures(const wm_result *result);

#endif
