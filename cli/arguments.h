/* Reading a command's options and operands. */
#ifndef WM_CLI_ARGUMENTS_H
#define WM_CLI_ARGUMENTS_H

#include "command.h"

/* argv[0] is the command's name. Release *arguments afterwards, whatever comes back. */
wm_status wm_cli_parse(const wm_cli_command *command, int argc, char **argv,
                       wm_cli_arguments *arguments, wm_error *err);
void wm_cli_arguments_free(wm_cli_arguments *arguments);

#endif
