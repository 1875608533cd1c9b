/* Commands to paste into any POSIX shell. */
#ifndef WM_REPORTS_SHELL_H
#define WM_REPORTS_SHELL_H

#include "base/buffer.h"

/* Zero all but `out` and `width` to start a command. */
typedef struct {
    wm_buffer *out;
    size_t width;  /* no line is wider; at least 32 */
    size_t column; /* where the line so far ends */
    bool started;
} wm_shell_line;

/* Appends a word, quoted so that the shell passes on exactly these characters. What is written has
 * no control character but newlines, and no space at the end of a line. */
void wm_shell_word(wm_shell_line *line, const char *word);
void wm_shell_words(wm_shell_line *line, const char *const *words, size_t count);
/* Starts a command with "warpmem" and these words. */
wm_shell_line wm_shell_command(wm_buffer *out, size_t width, const char *const *words,
                               size_t count);

#endif
