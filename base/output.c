#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/interrupts.h"

enum { BUFFER_BYTES = 64 * 1024 };

struct wm_output {
    int descriptor;
    enum { TO_STANDARD_OUTPUT, TO_DEVICE, TO_DRAFT } kind;
    char name[PATH_MAX]; /* for messages */
    wm_draft draft;
    bool holds_interrupts;
    sigset_t held;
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
    sigset_t held;
    wm_interrupts_hold(&held);
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor >= 0)
        unlink(path);
    wm_interrupts_release(&held);
    if (*descriptor < 0) {
        wm_fail_errno(err, errno, "make a temporary file", folder);
        return wm_fail(err, WM_ERR_IO, "%s; set TMPDIR to a folder with room", err->message);
    }
    return WM_OK;
}

static bool open_path(wm_output *output, const char *path)
{
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!exists && errno != ENOENT)
        return false;
    output->kind = exists && !S_ISREG(existing.st_mode) ? TO_DEVICE : TO_DRAFT;
    if (output->kind == TO_DEVICE)
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else if (wm_draft_open(&output->draft, path, exists ? &existing : NULL))
        output->descriptor = output->draft.descriptor;
    return output->descriptor >= 0;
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
    if (output->kind != TO_DRAFT)
        return WM_OK;
    wm_interrupts_hold(&output->held);
    output->holds_interrupts = true;
    return wm_draft_seal(&output->draft) ? WM_OK : wm_fail_errno(err, errno, "write", output->name);
}

static void release(wm_output *output, bool stays)
{
    if (output->kind == TO_DEVICE)
        close(output->descriptor);
    if (output->kind == TO_DRAFT)
        wm_draft_close(&output->draft, stays);
    if (output->holds_interrupts)
        wm_interrupts_release(&output->held);
    free(output);
}

/* All of the sealed files take their names, or none does. */
static wm_status place_all(wm_output *const *outputs, size_t count, wm_status status, wm_error *err)
{
    for (size_t i = 0; i < count && status == WM_OK; i++)
        if (outputs[i]->kind == TO_DRAFT && !wm_draft_place(&outputs[i]->draft, i + 1 < count))
            status = wm_fail_errno(err, errno, "write", outputs[i]->name);
    /* The first holds the interrupts for all. */
    for (size_t i = count; i-- > 0;)
        release(outputs[i], status == WM_OK);
    return status;
}

wm_status wm_output_close(wm_output *output, wm_status status, wm_error *err)
{
    return place_all(&output, 1, status == WM_OK ? seal(output, err) : status, err);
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
    status = place_all(drafts->items, drafts->count, status, err);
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
