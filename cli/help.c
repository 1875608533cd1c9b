#include "help.h"

enum { OPTION_HELP_COLUMN = 28 };

static const char about_workloads[] =
    "A WORKLOAD is a name from 'warpmem list patterns', a pattern file, a trace (.wmt, CSV or\n"
    "Accel-Sim, also in gzip or xz), a folder of Accel-Sim traces, or - for standard input.\n";

static const wm_cli_example first_steps[MOST_EXAMPLES] = {
    {"See what is built in", "list patterns"},
    {"Find the worst line of a kernel", "analyze transpose --block 32x8 --set n=512"},
    {"Find its best block shape and padding, and write a report",
     "sweep transpose --set n=256 --blocks 16x16,32x8,32x32 --vary pad=0,1 -o report.md"},
};

static void print_examples(FILE *out, const wm_cli_example examples[MOST_EXAMPLES])
{
    fputs("\nExamples:\n", out);
    for (size_t i = 0; i < MOST_EXAMPLES && examples[i].line; i++) {
        if (examples[i].purpose)
            fprintf(out, "%s  # %s\n", i ? "\n" : "", examples[i].purpose);
        fprintf(out, "  warpmem %s\n", examples[i].line);
    }
}

static void print_option(FILE *out, const wm_cli_option *option)
{
    int column = option->letter ? fprintf(out, "  -%c%s", option->letter, option->name ? ", " : "")
                                : fprintf(out, "      ");
    if (option->name)
        column += fprintf(out, "--%s", option->name);
    if (option->value)
        column += fprintf(out, " %s", option->value);
    fprintf(out, "%*s%s\n", OPTION_HELP_COLUMN - column, "", option->help);
}

void wm_cli_print_overview(FILE *out)
{
    fputs("Usage: warpmem COMMAND [ARGUMENT...]\n\n"
          "Shows what a GPU kernel does to the memory system and which block shape will run\n"
          "fastest, without a GPU.\n\nCommands:\n",
          out);
    for (const wm_cli_command *const *command = wm_cli_commands; *command; command++)
        fprintf(out, "  %-9s%-22s%s\n", (*command)->name, (*command)->operands,
                (*command)->summary);
    fprintf(out, "\n%s\n", about_workloads);
    fputs("'warpmem help COMMAND' shows a command's options, and 'warpmem --version' the version.\n"
          "Exit status: 0 done, 2 wrong usage or bad input, 3 the system failed (disk, memory).\n",
          out);
    print_examples(out, first_steps);
}

void wm_cli_print_help(FILE *out, const wm_cli_command *command)
{
    fprintf(out, "Usage: warpmem %s %s%s\n\n%s", command->name, command->operands,
            command->options ? " [OPTION...]" : "", command->description);
    if (wm_cli_takes(command, OPTION_PATTERN_TEXT))
        fprintf(out, "\n%s", about_workloads);
    fputs("\nOptions:\n", out);
    for (wm_cli_option_id id = 0; id < OPTION_COUNT; id++)
        if (wm_cli_takes(command, id))
            print_option(out, &wm_cli_options[id]);
    print_examples(out, command->examples);
}
