/* What the commands read and write. */
#ifndef WM_CLI_FILES_H
#define WM_CLI_FILES_H

#include "command.h"

/* Fails if the output cannot be written or is one of the inputs, so that no run is wasted. */
wm_status wm_cli_check_output(const wm_cli_arguments *arguments, wm_error *err);
bool wm_cli_output_is_terminal(const wm_cli_arguments *arguments);

/* Checks the output, then opens the operand or the text of -e. */
wm_workload *wm_cli_open_workload(const wm_cli_arguments *arguments, wm_error *err);
/* The same, for a command that also takes a saved result. */
wm_operand *wm_cli_open_operand(const wm_cli_arguments *arguments, wm_error *err);
/* Fails if one of `options` was given, since `name` is not replayed and so could not obey it. */
wm_status wm_cli_refuse_options(const wm_cli_arguments *arguments, wm_cli_option_set options,
                                const char *name, wm_error *err);
/* Writes the report and releases the result. A NULL result passes on the error in *err. */
wm_status wm_cli_deliver(wm_result *result, const wm_cli_arguments *arguments, wm_error *err);

/* Refuses an output whose name has `ending`, which promises something that the command does not
 * write. `instead` is the command that does. */
wm_status wm_cli_refuse_ending(const wm_cli_arguments *arguments, const char *ending,
                               const char *instead, wm_error *err);

/* A picture needs something to draw, which is the timeline unless the options name another. */
wm_status wm_cli_ask_for_picture(const wm_cli_arguments *arguments, wm_error *err);

#endif
