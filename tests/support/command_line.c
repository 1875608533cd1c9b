#include "tests/support/command_line.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

enum { MOST_WORDS = 10000, EXIT_NOT_STARTED = 127, PATIENCE_SECONDS = 120, FEW_DESCRIPTORS = 16 };

typedef struct {
    char *words[MOST_WORDS + 1];
    const char *input, *output; /* after < and > */
} command_line;

/* One of the program's two outputs: its end and ours, or -1. */
typedef struct {
    int theirs, ours;
} channel;

static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " ");
    if (!*word)
        return NULL;
    const bool quoted = *word == '\'';
    word += quoted;
    char *end = word + strcspn(word, quoted ? "'" : " ");
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static void split(const char *line, command_line *parts)
{
    static char program[] = WARPMEM_PROGRAM;
    static wm_buffer text;
    *parts = (command_line){.words = {program}, .input = "/dev/null"};
    wm_buffer_clear(&text);
    wm_buffer_printf(&text, "%s ", line);
    REQUIRE(!text.failed, NULL);
    size_t count = 1;
    char *rest = text.bytes;
    for (char *word = next_word(&rest); word; word = next_word(&rest)) {
        REQUIRE(count < MOST_WORDS, NULL);
        if (strcmp(word, "<") == 0)
            parts->input = next_word(&rest);
        else if (strcmp(word, ">") == 0)
            parts->output = next_word(&rest);
        else
            parts->words[count++] = word;
    }
    REQUIRE(parts->input, NULL);
}

static channel open_channel(stream_kind kind)
{
    channel ends = {-1, -1};
    if (kind == TO_TEXT) {
        ends.ours = memfd_create("output", MFD_CLOEXEC);
        ends.theirs = fcntl(ends.ours, F_DUPFD_CLOEXEC, 0);
    } else if (kind == TO_TERMINAL) {
        ends.ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (ends.ours < 0 || grantpt(ends.ours) != 0 || unlockpt(ends.ours) != 0)
            skip_tests("this system has no pseudo-terminals");
        const char *name = ptsname(ends.ours);
        REQUIRE(name, NULL);
        ends.theirs = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    } else if (kind == TO_BROKEN_PIPE) {
        int pipe_ends[2];
        REQUIRE(pipe2(pipe_ends, O_CLOEXEC) == 0, NULL);
        close(pipe_ends[0]);
        ends.theirs = pipe_ends[1];
    }
    REQUIRE(kind == TO_NOTHING || ends.theirs >= 0, NULL);
    return ends;
}

/* Returns the reading end of a pipe that already holds the whole file. */
static int fill_pipe(const char *path)
{
    wm_buffer content = read_file(path);
    int ends[2];
    wm_error err;
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0, NULL);
    REQUIRE(fcntl(ends[1], F_SETPIPE_SZ, (int)content.length) >= (int)content.length, NULL);
    REQUIRE(wm_write_all(ends[1], content.bytes, content.length, "pipe", &err) == WM_OK, &err);
    close(ends[1]);
    wm_buffer_free(&content);
    return ends[0];
}

static void impose_limits(const surroundings *around)
{
    if (around->largest_file)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){around->largest_file, around->largest_file});
    if (around->most_seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){around->most_seconds, around->most_seconds});
#if !defined(WARPMEM_SANITIZED) && !defined(WARPMEM_EMULATOR) /* both reserve far more */
    if (around->most_memory)
        setrlimit(RLIMIT_AS, &(struct rlimit){around->most_memory, around->most_memory});
#endif
}

static _Noreturn void become_warpmem(const surroundings *around, const command_line *parts,
                                     const int streams[3])
{
    for (int stream = 0; stream < 3; stream++)
        if (streams[stream] < 0)
            close(stream);
        else
            dup2(streams[stream], stream);
    impose_limits(around);
    if (around->out == TO_BROKEN_PIPE)
        signal(SIGPIPE, SIG_IGN);
    /* A shell starts background jobs with SIGINT ignored, and that would be handed down. */
    if (around->stop_with)
        signal(around->stop_with, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    execv(parts->words[0], parts->words);
    _exit(EXIT_NOT_STARTED);
}

static bool has_written_here(pid_t child)
{
    char folder[PATH_MAX], link[64], target[PATH_MAX];
    REQUIRE(getcwd(folder, sizeof folder), NULL);
    for (int descriptor = 3; descriptor < FEW_DESCRIPTORS; descriptor++) {
        snprintf(link, sizeof link, "/proc/%d/fd/%d", (int)child, descriptor);
        struct stat info;
        if (readlink(link, target, sizeof target) > (ssize_t)strlen(folder) &&
            strncmp(target, folder, strlen(folder)) == 0 && stat(link, &info) == 0 && info.st_size)
            return true;
    }
    return false;
}

static void stop_when_writing(pid_t child, int signal_number)
{
    siginfo_t ended = {0};
    while (!has_written_here(child) && ended.si_pid == 0) {
        usleep(1000);
        REQUIRE(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0, NULL);
    }
    kill(child, signal_number);
}

static void collect(channel ends, wm_buffer *text)
{
    wm_buffer_clear(text);
    if (ends.ours < 0)
        return;
    lseek(ends.ours, 0, SEEK_SET);
    char piece[4096];
    for (ssize_t got; (got = read(ends.ours, piece, sizeof piece)) > 0;)
        wm_buffer_add(text, piece, (size_t)got);
    close(ends.ours);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

outcome run_warpmem_in(surroundings around, const char *line)
{
    static wm_buffer texts[2];
    command_line parts;
    split(line, &parts);
    const stream_kind kinds[2] = {parts.output ? TO_NOTHING : around.out, around.errors};
    const channel channels[2] = {open_channel(kinds[0]), open_channel(kinds[1])};
    const int streams[3] = {
        around.piped_from ? fill_pipe(around.piped_from) : open(parts.input, O_RDONLY | O_CLOEXEC),
        parts.output ? open(parts.output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                     : channels[0].theirs,
        channels[1].theirs};
    const pid_t child = fork();
    REQUIRE(child >= 0, NULL);
    if (child == 0)
        become_warpmem(&around, &parts, streams);
    for (size_t i = 0; i < WM_ARRAY_LEN(streams); i++)
        if (streams[i] >= 0)
            close(streams[i]);
    if (around.stop_with)
        stop_when_writing(child, around.stop_with);
    /* A terminal holds little, so it is read while the program runs; a file only afterwards. */
    for (size_t i = 0; i < 2; i++)
        if (kinds[i] == TO_TERMINAL)
            collect(channels[i], &texts[i]);
    int status = 0;
    struct rusage usage;
    REQUIRE(wait4(child, &status, 0, &usage) == child, NULL);
    for (size_t i = 0; i < 2; i++)
        if (kinds[i] != TO_TERMINAL)
            collect(channels[i], &texts[i]);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     wm_buffer_view(&texts[0]), wm_buffer_view(&texts[1]),
                     seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
}

outcome run_warpmem(const char *line)
{
    return run_warpmem_in((surroundings){0}, line);
}

const char *output_of(const char *line)
{
    static wm_buffer copies[2];
    static size_t calls;
    const outcome run = run_warpmem(line);
    EXPECT_EQUAL(line, run.status, 0);
    EXPECT_TEXT(line, run.errors, "");
    wm_buffer *copy = &copies[calls++ % 2];
    wm_buffer_clear(copy);
    wm_buffer_text(copy, run.out);
    return wm_buffer_view(copy);
}

void expect_refusal(const char *line, int status, const char *part)
{
    const outcome run = run_warpmem(line);
    EXPECT_EQUAL(line, run.status, status);
    EXPECT_TEXT(line, run.out, "");
    EXPECT_CONTAINS(line, run.errors, "warpmem: ");
    EXPECT_CONTAINS(line, run.errors, part);
}

size_t run_lines(const char *text, const char *lead)
{
    char *copy = strdup(text);
    REQUIRE(copy, NULL);
    size_t count = 0;
    for (char *rest = copy; rest;) {
        const char *line = strsep(&rest, "\n");
        if (strncmp(line, lead, strlen(lead)) == 0) {
            EXPECT_EQUAL(line, run_warpmem(line + strlen(lead)).status, 0);
            count++;
        }
    }
    free(copy);
    return count;
}

void expect_file_holds(const char *path, const char *text)
{
    wm_buffer content = read_file(path);
    EXPECT_TEXT(path, wm_buffer_view(&content), text);
    wm_buffer_free(&content);
}

size_t count_files(void)
{
    DIR *folder = opendir(".");
    REQUIRE(folder, NULL);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2; /* "." and ".." */
}
