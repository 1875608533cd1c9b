#include "files.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"

static bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* No path, or "-", stands for the standard stream `descriptor`. */
static bool look_up(const char *path, int descriptor, struct stat *info)
{
    return (is_standard_stream(path) ? fstat(descriptor, info) : stat(path, info)) == 0;
}

/* Compares the files and not their names, so that links and redirections are seen through. */
static wm_status check_distinct(const char *input, const char *output, wm_error *err)
{
    struct stat read, written;
    if (look_up(input, STDIN_FILENO, &read) && look_up(output, STDOUT_FILENO, &written) &&
        S_ISREG(read.st_mode) && read.st_dev == written.st_dev && read.st_ino == written.st_ino)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "%.800s is both the input and the output; write to another file",
                           is_standard_stream(input) ? "standard input's file" : input);
    return WM_OK;
}

wm_status wm_cli_check_output(const wm_cli_arguments *arguments, wm_error *err)
{
    const char *output = arguments->values[OPTION_OUTPUT];
    const char *preset = arguments->values[OPTION_GPU];
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (check_distinct(arguments->operands[i], output, err) != WM_OK)
            return err->status;
    for (size_t i = 0; i < arguments->data_file_count; i++)
        if (check_distinct(arguments->data_files[i], output, err) != WM_OK)
            return err->status;
    if (preset && check_distinct(preset, output, err) != WM_OK)
        return err->status;
    return wm_check_writable(output, err);
}

bool wm_cli_output_is_terminal(const wm_cli_arguments *arguments)
{
    const char *path = arguments->values[OPTION_OUTPUT];
    if (is_standard_stream(path))
        return isatty(STDOUT_FILENO);
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISCHR(info.st_mode))
        return false;
    const int device = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (device < 0)
        return false;
    const bool terminal = isatty(device);
    close(device);
    return terminal;
}

static wm_status check_input_and_output(const wm_cli_arguments *arguments, wm_error *err)
{
    const bool has_text = arguments->values[OPTION_PATTERN_TEXT] != NULL;
    if (has_text && arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "both -e and '%.80s' are given as the workload; leave one out, or if it "
                           "is part of the pattern, put the whole text in quotes",
                           arguments->operands[0]);
    if (!has_text && !arguments->operand_count)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "no workload; give a file, a name from 'warpmem list patterns' or "
                           "-e 'PATTERN TEXT'");
    return wm_cli_check_output(arguments, err);
}

static const char *format_of(const wm_cli_arguments *arguments)
{
    const char *path = arguments->values[OPTION_OUTPUT];
    const char *format = arguments->values[OPTION_FORMAT];
    return format ? format : wm_format_for_path(path ? path : "-");
}

wm_status wm_cli_ask_for_picture(const wm_cli_arguments *arguments, wm_error *err)
{
    if (strcasecmp(format_of(arguments), "svg") != 0 || arguments->values[OPTION_TIMELINE] ||
        arguments->values[OPTION_MISSES] || arguments->values[OPTION_SAMPLE])
        return WM_OK;
    return wm_options_set(arguments->options, "timeline", NULL, err);
}

wm_workload *wm_cli_open_workload(const wm_cli_arguments *arguments, wm_error *err)
{
    if (check_input_and_output(arguments, err) != WM_OK)
        return NULL;
    const char *text = arguments->values[OPTION_PATTERN_TEXT];
    return text ? wm_workload_from_text("inline", text, err)
                : wm_workload_open(arguments->operands[0], err);
}

wm_operand *wm_cli_open_operand(const wm_cli_arguments *arguments, wm_error *err)
{
    if (check_input_and_output(arguments, err) != WM_OK)
        return NULL;
    const char *text = arguments->values[OPTION_PATTERN_TEXT];
    return text ? wm_operand_from_text("inline", text, err)
                : wm_operand_open(arguments->operands[0], err);
}

wm_status wm_cli_refuse_options(const wm_cli_arguments *arguments, wm_cli_option_set options,
                                const char *name, wm_error *err)
{
    for (wm_cli_option_id id = 0; id < OPTION_COUNT; id++) {
        const wm_cli_option *option = &wm_cli_options[id];
        if (arguments->values[id] && options >> id & 1)
            return wm_cli_fail(err, WM_ERR_USAGE,
                               "%s%s cannot change %.300s, which is not replayed; leave it out, "
                               "or give the workload itself",
                               option->name ? "--" : "-",
                               option->name ? option->name : (char[]){option->letter, '\0'}, name);
    }
    return WM_OK;
}

wm_status wm_cli_deliver(wm_result *result, const wm_cli_arguments *arguments, wm_error *err)
{
    if (!result)
        return err->status;
    const wm_status status =
        wm_result_write(result, format_of(arguments), arguments->values[OPTION_OUTPUT], err);
    wm_result_free(result);
    return status;
}

wm_status wm_cli_refuse_ending(const wm_cli_arguments *arguments, const char *ending,
                               const char *instead, wm_error *err)
{
    const char *path = arguments->values[OPTION_OUTPUT];
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (dot && strcasecmp(dot, ending) == 0)
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "this command does not write %s files; 'warpmem %s' does", ending,
                           instead);
    return WM_OK;
}
