#include "base/reading.h"

#include <errno.h>
#include <unistd.h>

int wm_read_all(int descriptor, size_t limit, wm_buffer *all)
{
    char piece[16384];
    while (!all->failed && all->length <= limit) {
        const ssize_t got = read(descriptor, piece, sizeof piece);
        if (got > 0)
            wm_buffer_add(all, piece, (size_t)got);
        else if (got == 0 || errno != EINTR)
            return got ? errno : 0;
    }
    return all->failed ? ENOMEM : EFBIG;
}

wm_status wm_read_at(int descriptor, uint64_t offset, void *bytes, size_t length, const char *name,
                     wm_error *err)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got =
            pread(descriptor, (char *)bytes + done, length - done, (off_t)(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            return wm_fail_errno(err, got ? errno : EIO, "read", name);
        done += (size_t)WM_MAX(got, 0);
    }
    return WM_OK;
}
