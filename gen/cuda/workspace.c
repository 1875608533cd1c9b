#include "gen/cuda/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/reading.h"
#include "gen/ptx/module.h"

static bool is_plain(const char *path)
{
    return !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                              "0123456789/._-+")];
}

wm_status wm_workspace_open(wm_workspace *space, wm_error *err)
{
    *space = (wm_workspace){0};
    wm_interrupts_hold(&space->held);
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

/* Unlike nftw, this needs no memory, for lack of which the work may have ended. It follows no
 * links, and so keeps out of the user's folders. */
static void remove_tree(int parent, const char *name)
{
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        if (unlinkat(parent, name, 0) != 0)
            unlinkat(parent, name, AT_REMOVEDIR);
        return;
    }
    alignas(struct dirent64) char entries[4096];
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void wm_workspace_close(wm_workspace *space)
{
    if (space->path)
        remove_tree(AT_FDCWD, space->path);
    wm_arena_free(&space->arena);
    wm_interrupts_release(&space->held);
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
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return wm_fail_errno(err, errno, "write", path);
        *slash = '/';
    }
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return wm_fail_errno(err, errno, "write", path);
    const wm_status status = wm_write_all(file, text.start, text.length, path, err);
    return close(file) == 0 || status != WM_OK ? status : wm_fail_errno(err, errno, "write", path);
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
    const int code = wm_read_all(file, WM_PTX_MAX_BYTES, text);
    close(file);
    return code ? wm_fail_errno(err, code, "read", path) : WM_OK;
}

const char *wm_workspace_absolute(wm_workspace *space, const char *path)
{
    char here[PATH_MAX];
    const char *absolute = path[0] == '/' || !getcwd(here, sizeof here)
                               ? wm_arena_string(&space->arena, path)
                               : wm_arena_printf(&space->arena, "%s/%s", here, path);
    space->lacks_memory |= !absolute;
    return absolute;
}
