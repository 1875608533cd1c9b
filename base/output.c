#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64 * 1024, NAME_ATTEMPTS = 1000, DRAFT_NAME_BYTES = PATH_MAX + 64 };

struct wm_output {
    int descriptor;
    bool owned;                   /* false for standard output, and once closed */
    bool direct;                  /* written in place, with no draft */
    char name[PATH_MAX];          /* for messages */
    char target[PATH_MAX];        /* with links resolved, so that a link stays a link */
    char draft[DRAFT_NAME_BYTES]; /* empty while the draft has no name */
    uint64_t length;
    size_t buffered;
    char buffer[BUFFER_BYTES];
};

wm_status wm_write_all(int descriptor, const void *bytes, size_t length, const char *name,
                       wm_error *err)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return wm_fail_errno(err, errno, "write", name);
        done += (size_t)WM_MAX(written, 0);
    }
    return WM_OK;
}

wm_status wm_temporary_open(int *descriptor, wm_error *err)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/warpmem-XXXXXX", folder);
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor < 0) {
        wm_fail_errno(err, errno, "make a temporary file", folder);
        return wm_fail(err, WM_ERR_IO, "%s; set TMPDIR to a folder with room", err->message);
    }
    unlink(path);
    return WM_OK;
}

static void folder_of(const char *path, char folder[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    if (slash)
        snprintf(folder, PATH_MAX, "%.*s", (int)(slash - path + 1), path);
    else
        snprintf(folder, PATH_MAX, "./");
}

static void descriptor_path(int descriptor, char path[32])
{
    snprintf(path, 32, "/proc/self/fd/%d", descriptor);
}

/* Gives the draft a free name beside the target: creates it, or links the nameless one there. */
static bool name_draft(wm_output *output)
{
    char folder[PATH_MAX];
    char nameless[32];
    folder_of(output->target, folder);
    descriptor_path(output->descriptor, nameless);
    for (uint32_t attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(output->draft, sizeof output->draft, "%s.warpmem-%d-%u", folder, (int)getpid(),
                 attempt);
        if (output->descriptor >= 0) {
            if (linkat(AT_FDCWD, nameless, AT_FDCWD, output->draft, AT_SYMLINK_FOLLOW) == 0)
                return true;
        } else {
            output->descriptor = open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (output->descriptor >= 0)
                return true;
        }
        if (errno != EEXIST)
            break;
    }
    output->draft[0] = '\0';
    return false;
}

/* A draft with no name leaves nothing behind even if the process is killed. Not every file system
 * offers one. */
static bool open_draft(wm_output *output)
{
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    folder_of(output->target, folder);
    if (access("/proc/self/fd", X_OK) == 0)
        output->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    return output->descriptor >= 0 || name_draft(output);
}

static bool open_path(wm_output *output, const char *path)
{
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(existing.st_mode)) {
        output->direct = true;
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return output->descriptor >= 0;
    }
    if (!exists)
        snprintf(output->target, sizeof output->target, "%s", path);
    else if (access(path, W_OK) != 0 || !realpath(path, output->target))
        return false;
    if (!open_draft(output))
        return false;
    if (exists)
        fchmod(output->descriptor, existing.st_mode & 0777);
    return true;
}

bool wm_is_file_path(const char *path)
{
    struct stat info;
    if (!path || strcmp(path, "-") == 0)
        return false;
    /* Such as /dev/stdout and /dev/fd/3, which may well lead to a file. */
    const bool is_system = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
    return (is_system ? lstat(path, &info) : stat(path, &info)) != 0 || S_ISREG(info.st_mode);
}

wm_output *wm_output_open(const char *path, wm_error *err)
{
    if (path && !*path) {
        wm_error_set(err, WM_ERR_USAGE, "the output file's name is empty");
        return NULL;
    }
    wm_output *output = calloc(1, sizeof *output);
    if (!output) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    const bool owned = path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0;
    output->owned = owned;
    output->direct = !owned;
    output->descriptor = owned ? -1 : STDOUT_FILENO;
    snprintf(output->name, sizeof output->name, "%s", owned ? path : "standard output");
    if (owned && !open_path(output, path)) {
        wm_fail_errno(err, errno, "write", path);
        free(output);
        return NULL;
    }
    return output;
}

static wm_status flush(wm_output *output, wm_error *err)
{
    const size_t length = output->buffered;
    output->buffered = 0;
    return wm_write_all(output->descriptor, output->buffer, length, output->name, err);
}

wm_status wm_output_write(wm_output *output, const void *bytes, size_t length, wm_error *err)
{
    output->length += length;
    if (length > BUFFER_BYTES - output->buffered)
        WM_TRY(flush(output, err));
    if (length >= BUFFER_BYTES)
        return wm_write_all(output->descriptor, bytes, length, output->name, err);
    if (length)
        memcpy(output->buffer + output->buffered, bytes, length);
    output->buffered += length;
    return WM_OK;
}

uint64_t wm_output_length(const wm_output *output)
{
    return output->length;
}

/* Does all that can fail for want of room. */
static wm_status seal(wm_output *output, wm_error *err)
{
    WM_TRY(flush(output, err));
    if (!output->direct && !output->draft[0] && !name_draft(output))
        return wm_fail_errno(err, errno, "write", output->name);
    if (!output->owned)
        return WM_OK;
    output->owned = false;
    /* A network file system reports a full disk only now. */
    return close(output->descriptor) == 0 ? WM_OK
                                          : wm_fail_errno(err, errno, "write", output->name);
}

wm_status wm_output_close(wm_output *output, wm_status status, wm_error *err)
{
    if (status == WM_OK)
        status = seal(output, err);
    if (output->owned)
        close(output->descriptor);
    if (status == WM_OK && !output->direct && rename(output->draft, output->target) != 0)
        status = wm_fail_errno(err, errno, "write", output->name);
    if (status != WM_OK && output->draft[0])
        unlink(output->draft);
    free(output);
    return status;
}

wm_status wm_drafts_add(wm_drafts *drafts, const char *path, const wm_buffer *text, wm_error *err)
{
    if (text->failed || !WM_RESERVE(*drafts, drafts->count + 1))
        return wm_fail_memory(err);
    wm_output *output = wm_output_open(path, err);
    if (!output)
        return err->status;
    drafts->items[drafts->count++] = output;
    WM_TRY(wm_output_write(output, text->bytes, text->length, err));
    return seal(output, err);
}

wm_status wm_drafts_close(wm_drafts *drafts, wm_status status, wm_error *err)
{
    for (size_t i = 0; i < drafts->count; i++)
        status = wm_output_close(drafts->items[i], status, err);
    free(drafts->items);
    return status;
}

wm_status wm_check_writable(const char *path, wm_error *err)
{
    /* Opening a named pipe and closing it again would end its reader. */
    struct stat existing;
    if (path && stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode))
        return WM_OK;
    wm_output *output = wm_output_open(path, err);
    if (!output)
        return err->status;
    wm_output_close(output, WM_ERR_CANCELLED, err);
    return WM_OK;
}
