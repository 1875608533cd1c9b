#include "arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats.h"
#include "messages.h"

enum { OPERAND = 1, NAME_BYTES = 81 };

/* The options in the two forms that getopt_long takes. */
typedef struct {
    char letters[2 + 2 * OPTION_COUNT + 1];
    struct option names[OPTION_COUNT + 1];
} getopt_tables;

static getopt_tables make_getopt_tables(void)
{
    /* '-' keeps operands in their place, whatever POSIXLY_CORRECT says; ':' keeps getopt quiet. */
    getopt_tables tables = {.letters = "-:"};
    char *letter = tables.letters + strlen(tables.letters);
    struct option *name = tables.names;
    for (const wm_cli_option *option = wm_cli_options; option < wm_cli_options + OPTION_COUNT;
         option++) {
        if (option->name)
            *name++ = (struct option){.name = option->name,
                                      .has_arg = wm_cli_may_lack_value(option) ? optional_argument
                                                 : option->value               ? required_argument
                                                                               : no_argument};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
    return tables;
}

/* Finds the option that `word` spells out. getopt_long would also take "--dom", which a later
 * release's options could make ambiguous, and would read "-output" as "-o utput". */
static wm_status identify(const wm_cli_command *command, const char *word, wm_cli_option_id *found,
                          wm_error *err)
{
    const bool is_long = word[1] == '-';
    const char *start = word + (is_long ? 2 : 1);
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    wm_cli_guess guess = {.typed = name};
    *found = OPTION_COUNT;
    for (wm_cli_option_id id = 0; id < OPTION_COUNT; id++) {
        const wm_cli_option *option = &wm_cli_options[id];
        const bool named = option->name && strcmp(option->name, name) == 0;
        if (named && !is_long)
            return wm_cli_fail(err, WM_ERR_USAGE, "'-%s' needs two dashes: --%s", name, name);
        if (is_long ? named : option->letter == word[1] && (option->value || !word[2]))
            *found = id;
        if (is_long && option->name && wm_cli_takes(command, id))
            wm_cli_consider(&guess, option->name);
    }
    if (*found == OPTION_COUNT)
        return wm_cli_refuse_unknown(err, "option", is_long ? "--" : "-", &guess);
    return WM_OK;
}

static wm_status refuse_misplaced(const wm_cli_command *command, wm_cli_option_id id,
                                  const char *spelling, wm_error *err)
{
    char owners[128] = "";
    for (const wm_cli_command *const *other = wm_cli_commands; *other; other++) {
        const size_t used = strlen(owners);
        if (wm_cli_takes(*other, id))
            snprintf(owners + used, sizeof owners - used, "%s%s", used ? ", " : "", (*other)->name);
    }
    return wm_cli_fail(err, WM_ERR_USAGE, "%s does not take %s; it is an option of %s",
                       command->name, spelling, owners);
}

static bool looks_like_an_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])) &&
           strcasecmp(word, "-inf") != 0;
}

static bool is_number(const char *word)
{
    return word && *word && !word[strspn(word, "0123456789")];
}

static void note_data_file(wm_cli_arguments *arguments, const char *value)
{
    const char *form = strcasestr(value, "file:");
    if (form)
        arguments->data_files[arguments->data_file_count++] = form + strlen("file:");
}

static wm_status store(wm_cli_arguments *arguments, wm_cli_option_id id, const char *value,
                       wm_error *err)
{
    if (id == OPTION_PATTERN_TEXT && arguments->values[id])
        return wm_cli_fail(err, WM_ERR_USAGE, "-e is given twice; put the whole pattern in one");
    arguments->values[id] = value ? value : "";
    switch (id) {
    case OPTION_HELP:
        arguments->wants_help = true;
        return WM_OK;
    case OPTION_FORMAT:
    case OPTION_PATTERN_TEXT:
    case OPTION_OUTPUT:
    case OPTION_JOURNAL:
    case OPTION_PARTIAL:
        return WM_OK;
    case OPTION_DEFINE:
    case OPTION_INCLUDE:
        return wm_options_set(arguments->options, (char[]){wm_cli_options[id].letter, '\0'}, value,
                              err);
    case OPTION_ARG:
        note_data_file(arguments, value);
        return wm_options_set(arguments->options, "arg", value, err);
    default:
        return wm_options_set(arguments->options, wm_cli_options[id].name, value, err);
    }
}

/* `words` starts at the option. `value` is what getopt_long took as its value, or NULL. */
static wm_status take_option(const wm_cli_command *command, char **words, const char *value,
                             wm_cli_arguments *arguments, wm_error *err)
{
    wm_cli_option_id id = OPTION_COUNT;
    if (identify(command, words[0], &id, err) != WM_OK || id == OPTION_COUNT)
        return err->status;
    const wm_cli_option *option = &wm_cli_options[id];
    char spelling[NAME_BYTES];
    snprintf(spelling, sizeof spelling, "%.*s",
             words[0][1] == '-' ? (int)strcspn(words[0], "=") : 2, words[0]);
    const bool equals_sign = words[0][strlen(spelling)] == '=';
    if (!wm_cli_takes(command, id))
        return refuse_misplaced(command, id, spelling, err);
    if (equals_sign && !option->value)
        return wm_cli_fail(err, WM_ERR_USAGE, "%s takes no value", spelling);
    /* Otherwise "-o=x" would write the file "=x", and "-o --jobs" the file "--jobs". */
    if (equals_sign && words[0][1] != '-')
        return wm_cli_fail(err, WM_ERR_USAGE, "%s takes its value after a space: %s %s", spelling,
                           spelling, option->value);
    if (wm_cli_may_lack_value(option) && !equals_sign)
        return is_number(words[1])
                   ? wm_cli_fail(err, WM_ERR_USAGE, "%s takes its value after '=': %s=%.20s",
                                 spelling, spelling, words[1])
                   : store(arguments, id, "", err);
    if (wm_cli_may_lack_value(option) && (!value || !*value))
        return wm_cli_fail(err, WM_ERR_USAGE, "%s has no value after its '='", spelling);
    if (option->value && (!value || !*value || (value == words[1] && looks_like_an_option(value))))
        return wm_cli_fail(err, WM_ERR_USAGE, "%s needs a value: %s %s", spelling, spelling,
                           option->value);
    if (id == OPTION_FORMAT && wm_cli_check_format(command, value, err) != WM_OK)
        return err->status;
    return store(arguments, id, value, err);
}

/* Compilers spell --std with one dash, and getopt_long would read that as letters. */
static bool is_compilers_std(const char *word)
{
    return strcmp(word, "-std") == 0 || strncmp(word, "-std=", strlen("-std=")) == 0;
}

static wm_status take_compilers_std(const wm_cli_command *command, char **words,
                                    wm_cli_arguments *arguments, wm_error *err)
{
    const char *equals = strchr(words[0], '=');
    const char *value = equals ? equals + 1 : words[1];
    optind += equals || !value ? 1 : 2;
    if (!wm_cli_takes(command, OPTION_STD))
        return refuse_misplaced(command, OPTION_STD, "-std", err);
    if (!value || !*value || looks_like_an_option(value))
        return wm_cli_fail(err, WM_ERR_USAGE, "-std needs a value: -std=c++17");
    return store(arguments, OPTION_STD, value, err);
}

wm_status wm_cli_parse(const wm_cli_command *command, int argc, char **argv,
                       wm_cli_arguments *arguments, wm_error *err)
{
    *arguments = (wm_cli_arguments){.operands = calloc((size_t)argc, sizeof(const char *)),
                                    .data_files = calloc((size_t)argc, sizeof(const char *))};
    if (!arguments->operands || !arguments->data_files)
        return wm_cli_fail(err, WM_ERR_MEMORY, "out of memory");
    arguments->options = wm_options_new(err);
    if (!arguments->options)
        return err->status;
    const getopt_tables tables = make_getopt_tables();
    while (!arguments->wants_help && !(command->runs_program && arguments->operand_count)) {
        char **words = argv + optind;
        if (words[0] && is_compilers_std(words[0])) {
            if (take_compilers_std(command, words, arguments, err) != WM_OK)
                return err->status;
            continue;
        }
        optarg = NULL;
        const int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            arguments->operands[arguments->operand_count++] = optarg;
        else if (take_option(command, words, optarg, arguments, err) != WM_OK)
            return err->status;
    }
    /* What follows "--". */
    while (optind < argc)
        arguments->operands[arguments->operand_count++] = argv[optind++];
    if (!arguments->wants_help && arguments->operand_count > command->most_operands)
        return wm_cli_fail(err, WM_ERR_USAGE, "unexpected argument '%.80s'; the form is: %s %s",
                           arguments->operands[command->most_operands], command->name,
                           command->operands);
    return arguments->wants_help ? WM_OK : wm_cli_settle_format(command, arguments, err);
}

void wm_cli_arguments_free(wm_cli_arguments *arguments)
{
    free(arguments->operands);
    free(arguments->data_files);
    wm_options_free(arguments->options);
}
