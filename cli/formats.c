#include "formats.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "messages.h"

static size_t count_formats(const wm_cli_command *command)
{
    size_t count = 0;
    while (count < MOST_FORMATS && command->formats[count])
        count++;
    return count;
}

/* The command's own format that `word` names, or NULL. */
static const char *own_format(const wm_cli_command *command, const char *word)
{
    /* The library knows the other names, such as "markdown" and "htm", as endings. */
    char path[FORMAT_LIST_BYTES];
    snprintf(path, sizeof path, ".%s", word);
    const char *name =
        wm_check_format(word, &(wm_error){0}) == WM_OK ? wm_format_for_path(path) : word;
    for (size_t i = 0; i < count_formats(command); i++)
        if (strcasecmp(name, command->formats[i]) == 0)
            return command->formats[i];
    return NULL;
}

const char *wm_cli_list_formats(const wm_cli_command *command, char list[FORMAT_LIST_BYTES])
{
    const size_t count = count_formats(command);
    list[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(list);
        const char *joint = i + 1 < count ? ", " : " or ";
        snprintf(list + used, FORMAT_LIST_BYTES - used, "%s%s", i ? joint : "",
                 command->formats[i]);
    }
    return list;
}

wm_status wm_cli_check_format(const wm_cli_command *command, const char *format, wm_error *err)
{
    if (!command->formats[0])
        return wm_check_format(format, err);
    if (own_format(command, format))
        return WM_OK;
    char list[FORMAT_LIST_BYTES];
    return wm_cli_fail(err, WM_ERR_USAGE, "%s has no format \"%.80s\"; choose %s", command->name,
                       format, wm_cli_list_formats(command, list));
}

wm_status wm_cli_settle_format(const wm_cli_command *command, wm_cli_arguments *arguments,
                               wm_error *err)
{
    if (!command->formats[0])
        return WM_OK;
    const char **format = &arguments->values[OPTION_FORMAT];
    const char *path = arguments->values[OPTION_OUTPUT];
    const char *dot = path ? strrchr(path, '.') : NULL;
    const char *own = *format ? own_format(command, *format)
                      : dot   ? own_format(command, dot + 1)
                              : NULL;
    /* Text in a file called x.svg would be a surprise. */
    if (!own && dot && strcmp(wm_format_for_path(path), "text") != 0)
        return wm_cli_check_format(command, dot + 1, err);
    *format = own ? own : command->formats[0];
    return WM_OK;
}
