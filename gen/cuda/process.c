#include "gen/cuda/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "gen/ptx/module.h"

enum { MOST_MESSAGE_BYTES = 1 << 20, POLL_MILLISECONDS = 50 };

void wm_process_add(wm_process *process, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!words[i] || !WM_PUSH(process->words, words[i]))
            process->failed = true;
}

/* The compiler's own temporary files go into the workspace, and its messages are in English. */
static char **environment_for(wm_workspace *space)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = wm_arena_alloc(&space->arena, count + 3, sizeof *variables);
    if (!variables)
        return NULL;
    size_t used = 0;
    variables[used++] = wm_arena_printf(&space->arena, "TMPDIR=%s", space->path);
    variables[used++] = wm_arena_string(&space->arena, "LC_ALL=C");
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "TMPDIR=", 7) != 0 && strncmp(environ[i], "LC_ALL=", 7) != 0)
            variables[used++] = environ[i];
    return variables[0] && variables[1] ? variables : NULL;
}

/* The child leads a process group, so that its own children can be stopped with it. */
static int spawn(const wm_process *process, wm_workspace *space, int output, int messages,
                 pid_t *child)
{
    char **variables = environment_for(space);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    int code = ENOMEM;
    if (variables && !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
        !posix_spawn_file_actions_addchdir_np(&actions, space->path))
        code = posix_spawn(child, process->words.items[0], &actions, &attributes,
                           (char *const *)process->words.items, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* At the end of a pipe, takes it out of the poll. False if it cannot be read. */
static bool drain(struct pollfd *pipe, wm_buffer *text, size_t most)
{
    if (!pipe->revents)
        return true;
    char chunk[65536];
    const ssize_t got = read(pipe->fd, chunk, sizeof chunk);
    if (got > 0 && text->length <= most)
        wm_buffer_add(text, chunk, (size_t)got);
    if (got == 0)
        pipe->fd = -1;
    return got >= 0 || errno == EINTR;
}

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Where SIGCHLD is ignored there is no status to be had, and silence has to stand for success. */
static bool has_ended(wm_process *process, pid_t child)
{
    int status = 0;
    const pid_t ended = waitpid(child, &status, WNOHANG);
    process->succeeded = ended > 0 ? status == 0 : !process->messages.length;
    return ended != 0;
}

static wm_status watch(wm_process *process, pid_t child, struct pollfd pipes[2], wm_error *err)
{
    const char *program = process->words.items[0];
    const uint32_t seconds = process->seconds ? process->seconds : WM_PROCESS_SECONDS;
    const int64_t deadline = milliseconds_now() + (int64_t)seconds * 1000;
    for (;;) {
        const bool is_printing = pipes[0].fd >= 0 || pipes[1].fd >= 0;
        if (!is_printing && has_ended(process, child))
            return WM_OK;
        if (poll(pipes, 2, is_printing ? POLL_MILLISECONDS : 1) > 0 &&
            !(drain(&pipes[0], &process->output, WM_PTX_MAX_BYTES) &&
              drain(&pipes[1], &process->messages, MOST_MESSAGE_BYTES)))
            return wm_fail_errno(err, errno, "read from", program);
        if (process->output.failed || process->messages.failed)
            return wm_fail_memory(err);
        if (process->output.length > WM_PTX_MAX_BYTES)
            return wm_fail(err, WM_ERR_INPUT, "%s wrote more than %d MB; give it a smaller file",
                           program, WM_PTX_MAX_BYTES >> 20);
        if (milliseconds_now() > deadline)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s did not finish in %u s; compile to PTX yourself and give that",
                           program, seconds);
        if (wm_interrupt_is_waiting())
            return wm_fail(err, WM_ERR_CANCELLED, "interrupted");
    }
}

wm_status wm_process_run(wm_process *process, wm_workspace *space, wm_error *err)
{
    if (process->failed || !WM_PUSH(process->words, NULL))
        return wm_fail_memory(err);
    int output[2] = {-1, -1}, messages[2] = {-1, -1};
    pid_t child = 0;
    const int code = pipe2(output, O_CLOEXEC) || pipe2(messages, O_CLOEXEC)
                         ? errno
                         : spawn(process, space, output[1], messages[1], &child);
    close(output[1]);
    close(messages[1]);
    struct pollfd pipes[2] = {{output[0], POLLIN, 0}, {messages[0], POLLIN, 0}};
    wm_status status = code ? wm_fail_errno(err, code, "run", process->words.items[0])
                            : watch(process, child, pipes, err);
    /* The file is at fault then, and not the system. */
    if (code == ENOEXEC || code == EPERM)
        status = err->status = WM_ERR_INPUT;
    if (status != WM_OK && child > 0) {
        process->succeeded = false;
        kill(-child, SIGKILL);
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close(output[0]);
    close(messages[0]);
    return status;
}

void wm_process_free(wm_process *process)
{
    free(process->words.items);
    wm_buffer_free(&process->output);
    wm_buffer_free(&process->messages);
    *process = (wm_process){0};
}
