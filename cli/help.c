#include "help.h"

#include "formats.h"

enum { OPTION_HELP_COLUMN = 28 };

static const char about_workloads[] =
    "A WORKLOAD is CUDA source, PTX, a name from 'warpmem list patterns', a pattern file, a trace\n"
    "(.wmt, CSV, Accel-Sim, NVBit mem_trace or CUTracer, also in gzip, xz or zstd), a list or a\n"
    "folder of traces, or - for standard input. Name a CUDA or PTX file alone, and the answer\n"
    "shows what else its kernel needs.\n";

static const char about_keys[] =
    "\nKeys of the GPU, such as sms, l1_kib, l1_ways, l1_replacement and l2_kib, go by their names "
    "in\n"
    "'warpmem list gpus h100'. Where the workload has a parameter of that name, write gpu.KEY.\n";

static const char about_arguments[] =
    "\nValues of --arg (a pointer whose contents decide nothing may be left out):\n"
    "  4096, 0.5, n*n, null      a number, an expression of other arguments, or no pointer\n"
    "  buf[:BYTES]               a buffer that is assumed to hold zeros\n"
    "  rand:COUNT:MOD[:TYPE]     random numbers below MOD; TYPE is i32, or i64, u8, f32 and so on\n"
    "  each:TYPE:COUNT:EXPR      element i is EXPR\n"
    "  file:PATH, [1,2,3]        raw or .npy data, or a list\n"
    "  buf@16, @in+64            16 bytes into a buffer; 64 bytes after the argument 'in'\n"
    "  {buf,4,f32:1.5}           a struct\n"
    "  tex:WIDTHxHEIGHT:BYTES    a texture with BYTES to a texel\n";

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

static void print_option(FILE *out, const wm_cli_command *command, wm_cli_option_id id)
{
    const wm_cli_option *option = &wm_cli_options[id];
    int column = option->letter ? fprintf(out, "  -%c%s", option->letter, option->name ? ", " : "")
                                : fprintf(out, "      ");
    if (option->name)
        column += fprintf(out, "--%s", option->name);
    if (option->value)
        column += fprintf(out, "%s%s", wm_cli_may_lack_value(option) ? "" : " ", option->value);
    fprintf(out, "%*s", OPTION_HELP_COLUMN - column, "");
    char list[FORMAT_LIST_BYTES];
    if (id == OPTION_FORMAT && command->formats[0])
        fprintf(out, "%s (default: by PATH, else %s)\n", wm_cli_list_formats(command, list),
                command->formats[0]);
    else
        fprintf(out, "%s\n", option->help);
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
    fputs(
        "'warpmem help COMMAND' shows a command's options, and 'warpmem --version' the version.\n"
        "Exit status: 0 done, 1 a check failed, 2 wrong usage or bad input, 3 the system failed.\n",
        out);
    print_examples(out, first_steps);
}

void wm_cli_print_help(FILE *out, const wm_cli_command *command)
{
    /* What follows "--" is another program's, so ours have to come first. */
    const bool options_lead = command->runs_program;
    const char *options = command->options ? " [OPTION...]" : "";
    fprintf(out, "Usage: warpmem %s%s %s%s\n\n%s", command->name, options_lead ? options : "",
            command->operands, options_lead ? "" : options, command->description);
    if (wm_cli_takes(command, OPTION_PATTERN_TEXT))
        fprintf(out, "\n%s", about_workloads);
    fputs("\nOptions:\n", out);
    for (wm_cli_option_id id = 0; id < OPTION_COUNT; id++)
        if (wm_cli_takes(command, id))
            print_option(out, command, id);
    if (wm_cli_takes(command, OPTION_GPU))
        fputs(about_keys, out);
    if (wm_cli_takes(command, OPTION_ARG))
        fputs(about_arguments, out);
    print_examples(out, command->examples);
}
