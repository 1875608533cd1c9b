#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "command.h"
#include "messages.h"

static const struct {
    const char *plural, *singular;
} kinds[] = {
    [WM_BUILTIN_PATTERNS] = {"patterns", "pattern"},
    [WM_BUILTIN_GPUS] = {"gpus", "GPU"},
};

static wm_status print_names(wm_builtin_kind kind)
{
    wm_builtin entry;
    size_t width = 0;
    for (size_t i = 0; wm_builtin_at(kind, i, &entry); i++)
        if (strlen(entry.name) > width)
            width = strlen(entry.name);
    for (size_t i = 0; wm_builtin_at(kind, i, &entry); i++)
        printf("%-*s  %s\n", (int)width, entry.name, entry.description);
    return WM_OK;
}

static wm_status print_text(wm_builtin_kind kind, const char *name, wm_error *err)
{
    wm_cli_guess guess = {.typed = name};
    wm_builtin entry;
    for (size_t i = 0; wm_builtin_at(kind, i, &entry); i++) {
        if (strcasecmp(entry.name, name) == 0) {
            fputs(entry.text, stdout);
            return WM_OK;
        }
        wm_cli_consider(&guess, entry.name);
    }
    return wm_cli_refuse_unknown(err, kinds[kind].singular, "", &guess);
}

static wm_status list(const wm_cli_arguments *arguments, wm_error *err)
{
    if (!arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE, "say what to list: patterns or gpus");
    wm_cli_guess guess = {.typed = arguments->operands[0]};
    for (wm_builtin_kind kind = 0; kind < sizeof kinds / sizeof kinds[0]; kind++) {
        if (strcasecmp(kinds[kind].plural, guess.typed) == 0)
            return arguments->operand_count == 1 ? print_names(kind)
                                                 : print_text(kind, arguments->operands[1], err);
        wm_cli_consider(&guess, kinds[kind].plural);
    }
    if (guess.best)
        return wm_cli_refuse_unknown(err, "list", "", &guess);
    return wm_cli_fail(err, WM_ERR_USAGE, "unknown list '%.80s'; there are patterns and gpus",
                       guess.typed);
}

const wm_cli_command wm_cli_list = {
    .name = "list",
    .operands = "patterns|gpus [NAME]",
    .most_operands = 2,
    .summary = "show what is built in",
    .description = "Lists the built-in patterns or GPU presets. With a NAME, prints that one's "
                   "text, with its\n"
                   "parameters, as a start for your own.\n",
    .examples =
        {
            {"See what is built in", "list patterns"},
            {NULL, "list gpus"},
            {"Copy a pattern and a preset to edit, then use them",
             "list patterns transpose > mine.wm"},
            {NULL, "list gpus h100 > mine.ini"},
            {NULL, "analyze mine.wm --gpu mine.ini --block 32x8 --set n=512"},
        },
    .run = list,
};
