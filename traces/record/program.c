#include "traces/record/program.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "traces/record/stream.h"

#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"

/* The library has no signal handler, so it looks this often whether the program has ended. */
enum { POLL_MILLISECONDS = 10 };

/* Binding to no name makes Linux choose a free one, which leaves no file behind. */
static wm_status listen_anywhere(wm_program *program, struct sockaddr_un *address, wm_error *err)
{
    if (!WM_RESERVE(program->sockets, 1))
        return wm_fail_memory(err);
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    socklen_t length = sizeof *address;
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (listener >= 0)
        program->sockets.items[program->sockets.count++] = (struct pollfd){listener, POLLIN, 0};
    if (listener < 0 || bind(listener, (struct sockaddr *)address, sizeof(sa_family_t)) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)address, &length) != 0)
        return wm_fail(err, WM_ERR_IO, "cannot open a socket for the recorder: %s",
                       strerror(errno));
    return WM_OK;
}

static bool sets(const char *entry, const char *variable)
{
    return strncmp(entry, variable, strlen(variable)) == 0 && entry[strlen(variable)] == '=';
}

static char **make_environment(wm_arena *arena, const char *recorder, const char *socket_name)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **entries = wm_arena_alloc(arena, count + 3, sizeof *entries);
    if (!entries)
        return NULL;
    entries[0] = wm_arena_printf(arena, INJECTION_VARIABLE "=%s", recorder);
    entries[1] = wm_arena_printf(arena, WM_STREAM_VARIABLE "=%s", socket_name);
    char **next = entries + 2;
    for (size_t i = 0; i < count; i++)
        if (!sets(environ[i], INJECTION_VARIABLE) && !sets(environ[i], WM_STREAM_VARIABLE))
            *next++ = environ[i];
    return entries[0] && entries[1] ? entries : NULL;
}

static wm_status spawn(wm_program *program, const char *const *words, char **environment,
                       wm_error *err)
{
    /* A writer of files ignores SIGXFSZ, which the program must not inherit. */
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_t attributes;
    if (!environment || posix_spawnattr_init(&attributes) != 0)
        return wm_fail_memory(err);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t process = 0;
    const int code =
        posix_spawnp(&process, words[0], NULL, &attributes, (char *const *)words, environment);
    posix_spawnattr_destroy(&attributes);
    if (code)
        return wm_fail(err, code == EAGAIN || wm_is_system_failure(code) ? WM_ERR_IO : WM_ERR_INPUT,
                       "%.200s: cannot run: %s", words[0], strerror(code));
    program->process = process;
    return WM_OK;
}

/* A socket with no file has no permissions either, so the peer's user is checked here. */
static bool is_ours(int socket)
{
    struct ucred peer = {0};
    socklen_t length = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

static wm_status admit_peers(wm_program *program, wm_error *err)
{
    for (int socket;
         (socket = accept4(program->sockets.items[0].fd, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        if (!is_ours(socket)) {
            close(socket);
            continue;
        }
        wm_peer *peer = wm_peer_new(socket, &program->harvest, err);
        if (!peer)
            return err->status;
        if (!WM_RESERVE(program->peers, program->peers.count + 1) ||
            !WM_PUSH(program->sockets, (struct pollfd){socket, POLLIN, 0})) {
            wm_peer_free(peer);
            return wm_fail_memory(err);
        }
        program->peers.items[program->peers.count++] = peer;
    }
    if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)
        return WM_OK;
    return wm_fail(err, WM_ERR_IO, "cannot take the recorder's connection: %s", strerror(errno));
}

static void drop_peer(wm_program *program, size_t index)
{
    wm_peer_free(program->peers.items[index]);
    program->peers.items[index] = program->peers.items[--program->peers.count];
    program->sockets.items[index + 1] = program->sockets.items[--program->sockets.count];
}

static void look_for_exit(wm_program *program, int options)
{
    const pid_t found = waitpid(program->process, &program->wait_status, options);
    program->has_exited = found > 0 || (found < 0 && errno != EINTR);
}

/* What has been sent is still read, but a process that the program left behind cannot hold us. */
static wm_status stop_listening(wm_program *program, wm_error *err)
{
    WM_TRY(admit_peers(program, err));
    for (size_t i = 1; i < program->sockets.count; i++)
        shutdown(program->sockets.items[i].fd, SHUT_RD);
    program->sockets.items[0].events = 0;
    return WM_OK;
}

static wm_status serve(wm_program *program, wm_error *err)
{
    if (poll(program->sockets.items, program->sockets.count, POLL_MILLISECONDS) < 0)
        return errno == EINTR ? WM_OK : wm_fail_errno(err, errno, "wait for", "the recorder");
    for (size_t i = program->peers.count; i-- > 0;) {
        bool has_ended = false;
        if (program->sockets.items[i + 1].revents)
            WM_TRY(wm_peer_read(program->peers.items[i], &has_ended, err));
        if (has_ended)
            drop_peer(program, i);
    }
    if (program->has_exited)
        return WM_OK;
    look_for_exit(program, WNOHANG);
    if (program->has_exited)
        return stop_listening(program, err);
    return program->sockets.items[0].revents ? admit_peers(program, err) : WM_OK;
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    wm_program *program = (wm_program *)source;
    for (;;) {
        const bool has_ended = program->has_exited && !program->peers.count;
        WM_TRY(wm_harvest_take(&program->harvest, has_ended, kernel, err));
        if (*kernel || has_ended)
            return WM_OK;
        WM_TRY(serve(program, err));
    }
}

static void leave_running(wm_source *source)
{
    (void)source;
}

wm_status wm_program_start(wm_program *program, const char *const *words, const char *recorder,
                           wm_error *err)
{
    struct sockaddr_un address;
    wm_arena arena = {0};
    program->source = (wm_source){next_kernel, leave_running};
    WM_TRY(listen_anywhere(program, &address, err));
    const wm_status status =
        spawn(program, words, make_environment(&arena, recorder, address.sun_path + 1), err);
    wm_arena_free(&arena);
    return status;
}

void wm_program_finish(wm_program *program)
{
    while (program->peers.count)
        drop_peer(program, 0);
    if (program->sockets.count)
        close(program->sockets.items[0].fd);
    free(program->sockets.items);
    free(program->peers.items);
    while (program->process && !program->has_exited)
        look_for_exit(program, 0);
}
