/* The help texts. Each line fits 100 columns. */
#ifndef WM_CLI_HELP_H
#define WM_CLI_HELP_H

#include <stdio.h>

#include "command.h"

void wm_cli_print_overview(FILE *out);
void wm_cli_print_help(FILE *out, const wm_cli_command *command);

#endif
