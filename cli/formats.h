/* --format, for the commands that have formats of their own and for those that write a result. */
#ifndef WM_CLI_FORMATS_H
#define WM_CLI_FORMATS_H

#include "command.h"

enum { FORMAT_LIST_BYTES = 128 };

wm_status wm_cli_check_format(const wm_cli_command *command, const char *format, wm_error *err);
/* If the command has formats of its own, puts the one that is meant in values[OPTION_FORMAT]. */
wm_status wm_cli_settle_format(const wm_cli_command *command, wm_cli_arguments *arguments,
                               wm_error *err);
/* Its own formats, as in "text, json or md". Returns `list`. */
const char *wm_cli_list_formats(const wm_cli_command *command, char list[FORMAT_LIST_BYTES]);

#endif
