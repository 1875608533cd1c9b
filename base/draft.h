/* A file on its way to its name. It has none while it is written, so that a killed process leaves
 * nothing, and a hidden one only from sealing to placing: hold interrupts for that time. Functions
 * that return false set errno. */
#ifndef WM_BASE_DRAFT_H
#define WM_BASE_DRAFT_H

#include <limits.h>
#include <sys/stat.h>

#include "base/common.h"

enum { WM_DRAFT_NAME_BYTES = PATH_MAX + 64 };

typedef struct {
    int descriptor; /* -1 once it is sealed */
    bool can_be_linked;
    bool is_placed, target_existed;
    mode_t mode;                      /* the target's, if it existed */
    char target[PATH_MAX];            /* with links resolved, so that a link stays a link */
    char hidden[WM_DRAFT_NAME_BYTES]; /* its name for now, or empty */
    char backup[WM_DRAFT_NAME_BYTES]; /* that of the file which it replaced, or empty */
} wm_draft;

/* `existing` describes the ordinary file at `path`, or is NULL. */
bool wm_draft_open(wm_draft *draft, const char *path, const struct stat *existing);
/* Does all that takes room on the disk. */
bool wm_draft_seal(wm_draft *draft);
/* If it `may_be_undone`, the file that it replaces is kept until the draft is closed. */
bool wm_draft_place(wm_draft *draft, bool may_be_undone);
/* Unless it `stays`, the folder becomes as it was. */
void wm_draft_close(wm_draft *draft, bool stays);

#endif
