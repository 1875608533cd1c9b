#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "tests/fuzz/targets/parts.h"

/* Some file systems flush a file that is truncated and written again, so it is made anew. */
void save_file(const char *path, wm_span content)
{
    unlink(path);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    promise(file >= 0 && write(file, content.start, content.length) == (ssize_t)content.length &&
                close(file) == 0,
            path, NULL);
}

/* gzip would hide a seed's text from the fuzzer, so that is unpacked. */
wm_buffer load_file(const char *path)
{
    wm_buffer content = {0};
    char piece[4096];
    gzFile file = gzopen(path, "rb");
    promise(file, path, NULL);
    for (int got = 0; (got = gzread(file, piece, sizeof piece)) > 0;)
        wm_buffer_add(&content, piece, (size_t)got);
    gzclose(file);
    return content;
}

void add_file(const char *path, fuzz_sink *add)
{
    wm_buffer content = load_file(path);
    add(path, wm_buffer_span(&content));
    wm_buffer_free(&content);
}

void add_project_files(const char *globs, fuzz_sink *add)
{
    for (wm_span rest = wm_span_of(globs), one; wm_span_split(&rest, " ", &one) && one.length;) {
        char path[PATH_MAX];
        glob_t found = {0};
        snprintf(path, sizeof path, FUZZ_PROJECT_DIR "/%.*s", (int)one.length, one.start);
        glob(path, 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_file(found.gl_pathv[i], add);
        globfree(&found);
    }
}
