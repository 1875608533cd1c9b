#include "gen/cuda/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "gen/ptx/module.h"

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

/* Only signals that would end the process are held: the caller's own handling stays as it is. */
static void hold_signals(wm_workspace *space)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&space->held);
    for (size_t i = 0; i < WM_ARRAY_LEN(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
            !sigismember(&blocked, endings[i]))
            sigaddset(&space->held, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &space->held, NULL);
}

bool wm_workspace_is_interrupted(const wm_workspace *space)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < WM_ARRAY_LEN(endings); i++)
        if (sigismember(&pending, endings[i]) && sigismember(&space->held, endings[i]))
            return true;
    return false;
}

static bool is_plain(const char *path)
{
    return !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                              "0123456789/._-+")];
}

wm_status wm_workspace_open(wm_workspace *space, wm_error *err)
{
    *space = (wm_workspace){0};
    hold_signals(space);
    /* nvcc hands the real path of its folder to a shell. */
    char real[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    if (realpath(parent, real))
        parent = is_plain(real) ? real : "/tmp";
    char *path = wm_arena_printf(&space->arena, "%s/warpmem-XXXXXX", parent);
    if (!path)
        return wm_fail_memory(err);
    if (!mkdtemp(path)) {
        wm_fail_errno(err, errno, "make a temporary folder", parent);
        return wm_fail(err, WM_ERR_IO, "%s; set TMPDIR to a folder with room", err->message);
    }
    space->path = path;
    return WM_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void wm_workspace_close(wm_workspace *space)
{
    /* FTW_PHYS keeps the walk out of the user's folders, which are linked here. */
    if (space->path)
        nftw(space->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    wm_arena_free(&space->arena);
    pthread_sigmask(SIG_UNBLOCK, &space->held, NULL);
}

static char *path_of(wm_workspace *space, const char *name)
{
    return wm_arena_printf(&space->arena, "%s/%s", space->path, name);
}

wm_status wm_workspace_write(wm_workspace *space, const char *name, wm_span text, wm_error *err)
{
    char *path = path_of(space, name);
    if (!path)
        return wm_fail_memory(err);
    for (char *slash = path + strlen(space->path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return wm_fail_errno(err, errno, "write", path);
    const wm_status status = wm_write_all(file, text.start, text.length, path, err);
    close(file);
    return status;
}

wm_status wm_workspace_link(wm_workspace *space, const char *name, const char *target,
                            wm_error *err)
{
    const char *path = path_of(space, name), *absolute = wm_workspace_absolute(space, target);
    if (!path || !absolute)
        return wm_fail_memory(err);
    return symlink(absolute, path) == 0 ? WM_OK : wm_fail_errno(err, errno, "link to", target);
}

wm_status wm_workspace_read(wm_workspace *space, const char *name, wm_buffer *text, wm_error *err)
{
    const char *path = name[0] == '/' ? name : path_of(space, name);
    if (!path)
        return wm_fail_memory(err);
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return wm_fail_errno(err, errno, "read", path);
    char chunk[16384];
    ssize_t got = 0;
    while (text->length <= WM_PTX_MAX_BYTES && !text->failed &&
           (got = read(file, chunk, sizeof chunk)) > 0)
        wm_buffer_add(text, chunk, (size_t)got);
    const int code = got < 0 ? errno : text->failed ? ENOMEM : got > 0 ? EFBIG : 0;
    close(file);
    return code ? wm_fail_errno(err, code, "read", path) : WM_OK;
}

const char *wm_workspace_absolute(wm_workspace *space, const char *path)
{
    char here[PATH_MAX];
    if (path[0] == '/' || !getcwd(here, sizeof here))
        return wm_arena_string(&space->arena, path);
    return wm_arena_printf(&space->arena, "%s/%s", here, path);
}
