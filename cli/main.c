/* The warpmem program: picks the command, and turns its outcome into a message and exit status. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "help.h"
#include "messages.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SYSTEM_FAILED = 3 };

static void prepare_process(void)
{
    /* A file-size limit becomes a failed write, which is reported and cleaned up after. */
    signal(SIGXFSZ, SIG_IGN);
    /* "warpmem dump ... | head" ends quietly, even under a parent that ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
    /* A closed standard stream's number would go to the next file opened, and the results or
     * messages into that file. Opened the wrong way round, it fails when it is used. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static wm_status refuse_surplus(const char *word, wm_error *err)
{
    return wm_cli_fail(err, WM_ERR_USAGE, "unexpected argument '%.80s'", word);
}

/* Here and below, argv[0] is the word after "warpmem". */
static wm_status show_help(int argc, char **argv, wm_error *err)
{
    if (argc > 2)
        return refuse_surplus(argv[2], err);
    if (argc == 1 || asks_for_help(argv[1])) {
        wm_cli_print_overview(stdout);
        return WM_OK;
    }
    const wm_cli_command *command = wm_cli_find_command(argv[1], err);
    if (!command)
        return err->status;
    wm_cli_print_help(stdout, command);
    return WM_OK;
}

static wm_status show_version(int argc, char **argv, wm_error *err)
{
    if (argc > 1)
        return refuse_surplus(argv[1], err);
    printf("warpmem %s\n", wm_version());
    return WM_OK;
}

static wm_status run_command(const wm_cli_command *command, int argc, char **argv, bool *passed,
                             wm_error *err)
{
    wm_cli_arguments arguments;
    wm_status status = wm_cli_parse(command, argc, argv, &arguments, err);
    if (status == WM_OK && arguments.wants_help)
        wm_cli_print_help(stdout, command);
    else if (status == WM_OK)
        status = command->judge ? command->judge(&arguments, passed, err)
                                : command->run(&arguments, err);
    wm_cli_arguments_free(&arguments);
    return status;
}

/* Sets *command once it is known. */
static wm_status dispatch(int argc, char **argv, const wm_cli_command **command, bool *passed,
                          wm_error *err)
{
    if (asks_for_help(argv[0]))
        return show_help(argc, argv, err);
    if (strcmp(argv[0], "--version") == 0)
        return show_version(argc, argv, err);
    if (argv[0][0] == '-')
        return wm_cli_fail(err, WM_ERR_USAGE,
                           "expected a command, --help or --version first, but found '%.80s'",
                           argv[0]);
    *command = wm_cli_find_command(argv[0], err);
    return *command ? run_command(*command, argc, argv, passed, err) : err->status;
}

static wm_status flush_standard_output(wm_error *err)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return WM_OK;
    return wm_cli_fail(err, WM_ERR_IO, "standard output: cannot write: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    prepare_process();
    if (argc < 2) {
        wm_cli_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const wm_cli_command *command = NULL;
    wm_error err = {0};
    bool passed = true;
    wm_status status = dispatch(argc - 1, argv + 1, &command, &passed, &err);
    if (status == WM_OK)
        status = flush_standard_output(&err);
    if (status == WM_OK)
        return passed ? EXIT_SUCCESS : EXIT_CHECK_FAILED;
    fprintf(stderr, "warpmem: %s\n", err.message);
    if (status == WM_ERR_USAGE)
        fprintf(stderr, "See 'warpmem %s%s--help'.\n", command ? command->name : "",
                command ? " " : "");
    return status == WM_ERR_IO || status == WM_ERR_MEMORY ? EXIT_SYSTEM_FAILED : EXIT_BAD_INPUT;
}
