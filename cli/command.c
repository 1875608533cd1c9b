#include "command.h"

#include <string.h>

#include "messages.h"

const wm_cli_command *const wm_cli_commands[] = {
    &wm_cli_analyze,
    &wm_cli_sweep,
    &wm_cli_explain,
    &wm_cli_advise,
    &wm_cli_diff,
    &wm_cli_check,
    &wm_cli_batch,
    &wm_cli_report,
    &wm_cli_gen,
    &wm_cli_dump,
    &wm_cli_record,
    &wm_cli_list,
    NULL,
};

const wm_cli_command *wm_cli_find_command(const char *name, wm_error *err)
{
    wm_cli_guess guess = {.typed = name};
    for (const wm_cli_command *const *command = wm_cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        wm_cli_consider(&guess, (*command)->name);
    }
    wm_cli_refuse_unknown(err, "command", "", &guess);
    return NULL;
}

bool wm_cli_takes(const wm_cli_command *command, wm_cli_option_id option)
{
    return option == OPTION_HELP || (command->options >> option & 1);
}
