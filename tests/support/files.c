#include "tests/support/files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/harness.h"

void write_bytes(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file, NULL);
    const size_t written = length ? fwrite(bytes, 1, length, file) : 0;
    REQUIRE(fclose(file) == 0 && written == length, NULL);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

wm_buffer read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file, NULL);
    wm_buffer content = {0};
    char piece[4096];
    for (size_t got = sizeof piece; got == sizeof piece;) {
        got = fread(piece, 1, sizeof piece, file);
        wm_buffer_add(&content, piece, got);
    }
    fclose(file);
    REQUIRE(!content.failed, NULL);
    return content;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}
