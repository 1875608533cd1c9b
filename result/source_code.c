#include "result/source_code.h"

#include <string.h>

const char *wm_file_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if ((*at == '/' || *at == '\\') && at[1])
            name = at + 1;
    return name;
}

bool wm_path_ends_in(const char *path, const char *end)
{
    const size_t length = strlen(path), wanted = strlen(end);
    return wanted && length >= wanted && strcmp(path + length - wanted, end) == 0 &&
           (length == wanted || strchr("/\\", path[length - wanted - 1]));
}

bool wm_is_python(const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && wm_span_is(wm_span_of(dot), ".py");
}

/* A quote that is never closed, as in 1'000, is one character. */
static size_t token_length(const char *text, bool *quotes_close)
{
    if (!*quotes_close || (*text != '"' && *text != '\''))
        return 1;
    for (size_t i = 1; text[i]; i += text[i] == '\\' && text[i + 1] ? 2 : 1)
        if (text[i] == *text)
            return i + 1;
    *quotes_close = false;
    return 1;
}

/* Skips the end of a comment that an earlier line began. */
static const char *past_open_comment(const char *text)
{
    const char *end = strstr(text, "*/");
    if (!end || end[2] == '*')
        return text;
    const wm_span before = {text, (size_t)(end - text) + 2};
    return wm_span_contains(before, "/*") || wm_span_contains(before, "//") ||
                   wm_span_contains(before, "\"")
               ? text
               : end + 2;
}

void wm_add_bare_code(wm_buffer *out, const char *file, const char *text)
{
    const bool python = wm_is_python(file);
    bool quotes_close = true;
    text = python ? text : past_open_comment(text);
    while (*text && (python ? *text != '#' : strncmp(text, "//", 2) != 0)) {
        if (!python && strncmp(text, "/*", 2) == 0) {
            const char *end = strstr(text + 2, "*/");
            if (!end)
                return;
            text = end + 2;
            continue;
        }
        const size_t length = token_length(text, &quotes_close);
        if (!strchr(" \t\r\n\v\f", *text))
            wm_buffer_add(out, text, length);
        text += length;
    }
}
