/* A command is one file that defines a wm_cli_command, and one row in command.c. */
#ifndef WM_CLI_COMMAND_H
#define WM_CLI_COMMAND_H

#include "options.h"
#include "warpmem.h"

/* What followed the command's name. The texts are those of argv. */
typedef struct {
    const char **operands; /* ending in NULL */
    size_t operand_count;
    const char **data_files; /* the paths that --arg names after file: */
    size_t data_file_count;
    const char *values[OPTION_COUNT]; /* the last value of each option; NULL if it was not given */
    wm_options *options;              /* all that the library takes, already checked */
    bool wants_help;
} wm_cli_arguments;

typedef struct {
    const char *purpose, *line;
} wm_cli_example;

enum { MOST_EXAMPLES = 9, MOST_FORMATS = 6 };

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t most_operands;
    bool runs_program; /* all that follows its first operand is that program's */
    const char *summary;
    const char *description;
    wm_cli_option_set options;
    /* Its own formats, the default first, if it writes something other than a result. Then
     * values[OPTION_FORMAT] is always one of these: by --format, or else by the ending of -o. */
    const char *formats[MOST_FORMATS];
    /* Unless they need a GPU, they run in this order in an empty folder, and a test sees to it. */
    wm_cli_example examples[MOST_EXAMPLES];
    wm_status (*run)(const wm_cli_arguments *arguments, wm_error *err);
    /* In place of `run`, for a command whose exit status is a verdict. */
    wm_status (*judge)(const wm_cli_arguments *arguments, bool *passed, wm_error *err);
} wm_cli_command;

extern const wm_cli_command wm_cli_analyze, wm_cli_sweep, wm_cli_gen, wm_cli_dump, wm_cli_report,
    wm_cli_record, wm_cli_list, wm_cli_explain, wm_cli_advise, wm_cli_diff, wm_cli_check,
    wm_cli_batch;

/* In the order of the overview, and ending in NULL. */
extern const wm_cli_command *const wm_cli_commands[];

/* On failure returns NULL and fills *err. */
const wm_cli_command *wm_cli_find_command(const char *name, wm_error *err);
bool wm_cli_takes(const wm_cli_command *command, wm_cli_option_id option);

#endif
