/* For commands that take a saved result in place of a workload. */
#ifndef WM_CLI_OPERAND_H
#define WM_CLI_OPERAND_H

#include "command.h"

/* Checks the output, then opens the first operand or the text of -e. */
wm_operand *wm_cli_open_operand(const wm_cli_arguments *arguments, wm_error *err);

/* Fails if one of `options` was given, since `name` is not replayed and so could not obey it. */
wm_status wm_cli_refuse_options(const wm_cli_arguments *arguments, wm_cli_option_set options,
                                const char *name, wm_error *err);

#endif
