#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/interrupts.h"

enum { NAME_ATTEMPTS = 1000, COPY_BYTES = 8 << 20 };

/* Makes a file of that name, or fails with EEXIST. */
typedef bool maker(wm_draft *draft, const char *name);

static int folder_length(const wm_draft *draft)
{
    const char *slash = strrchr(draft->target, '/');
    return slash ? (int)(slash - draft->target + 1) : 0;
}

static bool make_hidden(wm_draft *draft, maker *make, char name[WM_DRAFT_NAME_BYTES])
{
    /* The target's name is in it so that the drafts of a large set do not queue for numbers. */
    uint64_t hash = 0;
    for (const char *c = draft->target; *c; c++)
        hash = wm_hash_add(hash, (uint8_t)*c);
    for (uint32_t attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(name, WM_DRAFT_NAME_BYTES, "%.*s.warpmem-%d-%x", folder_length(draft),
                 draft->target, (int)getpid(), (uint32_t)(hash >> 32) + attempt);
        if (make(draft, name))
            return true;
        if (errno != EEXIST)
            break;
    }
    name[0] = '\0';
    return false;
}

static bool create(wm_draft *draft, const char *name)
{
    draft->descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return draft->descriptor >= 0;
}

static bool link_descriptor(wm_draft *draft, const char *name)
{
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", draft->descriptor);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static bool link_target(wm_draft *draft, const char *name)
{
    return link(draft->target, name) == 0;
}

static bool open_linkable(wm_draft *draft)
{
    char folder[WM_DRAFT_NAME_BYTES];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(draft), draft->target);
    if (access("/proc/self/fd", X_OK) == 0)
        draft->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return draft->descriptor >= 0;
}

/* For a file system without O_TMPFILE, such as NFS. This one has to be copied to get a name. */
static bool open_unlinked(wm_draft *draft)
{
    sigset_t held;
    wm_interrupts_hold(&held);
    if (make_hidden(draft, create, draft->hidden) && unlink(draft->hidden) == 0)
        draft->hidden[0] = '\0';
    wm_interrupts_release(&held);
    return draft->descriptor >= 0;
}

bool wm_draft_open(wm_draft *draft, const char *path, const struct stat *existing)
{
    *draft = (wm_draft){.descriptor = -1,
                        .target_existed = existing != NULL,
                        .mode = existing ? existing->st_mode & 0777 : 0};
    if (!existing)
        snprintf(draft->target, sizeof draft->target, "%s", path);
    else if (access(path, W_OK) != 0 || !realpath(path, draft->target))
        return false;
    draft->can_be_linked = open_linkable(draft);
    return draft->can_be_linked || open_unlinked(draft);
}

static void keep_mode(const wm_draft *draft)
{
    if (draft->target_existed)
        fchmod(draft->descriptor, draft->mode);
}

static bool copy(int from, int to)
{
    for (off_t done = 0; !wm_interrupt_is_waiting();) {
        const ssize_t sent = sendfile(to, from, &done, COPY_BYTES);
        if (sent == 0 || (sent < 0 && errno != EINTR))
            return sent == 0;
    }
    errno = EINTR;
    return false;
}

static bool copy_to_hidden(wm_draft *draft)
{
    const int unlinked = draft->descriptor;
    bool is_copied = make_hidden(draft, create, draft->hidden);
    if (is_copied) {
        keep_mode(draft);
        is_copied = copy(unlinked, draft->descriptor);
    }
    /* A network file system reports a full disk only when the file is closed. */
    return close(unlinked) == 0 && is_copied;
}

bool wm_draft_seal(wm_draft *draft)
{
    keep_mode(draft);
    if (!draft->hidden[0] &&
        !(draft->can_be_linked ? make_hidden(draft, link_descriptor, draft->hidden)
                               : copy_to_hidden(draft)))
        return false;
    const int descriptor = draft->descriptor;
    draft->descriptor = -1;
    return close(descriptor) == 0;
}

bool wm_draft_place(wm_draft *draft, bool may_be_undone)
{
    /* A file system without hard links has to do without the backup. */
    if (may_be_undone && draft->target_existed)
        make_hidden(draft, link_target, draft->backup);
    draft->is_placed = rename(draft->hidden, draft->target) == 0;
    return draft->is_placed;
}

void wm_draft_close(wm_draft *draft, bool stays)
{
    const bool is_undone = draft->is_placed && !stays;
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (!draft->is_placed && draft->hidden[0])
        unlink(draft->hidden);
    if (is_undone && !draft->target_existed)
        unlink(draft->target);
    if (draft->backup[0] && !(is_undone && rename(draft->backup, draft->target) == 0))
        unlink(draft->backup);
}
