#include "reports/shell.h"

#include <string.h>

#include "base/unicode.h"
#include "base/utf8.h"

enum {
    CONTINUATION_WIDTH = 2, /* kept free for " \" or "'\" */
    INDENT = 4,
    PRINTF_WIDTH = sizeof "'\"$(printf '')\"'" - 1,
    OCTAL_WIDTH = sizeof "\\033" - 1
};

static void add(wm_shell_line *line, const char *text)
{
    wm_buffer_text(line->out, text);
    line->column += strlen(text);
}

/* Goes on in a new line, inside a quoted word, unless `width` more columns and its quote fit. */
static void make_room(wm_shell_line *line, size_t width)
{
    if (line->column + width + 1 + CONTINUATION_WIDTH <= line->width)
        return;
    wm_buffer_text(line->out, "'\\\n'");
    line->column = 1;
}

/* $'...' would be shorter, but not every shell has it. */
static void add_control(wm_shell_line *line, const char *bytes, size_t length)
{
    const size_t width = PRINTF_WIDTH + length * OCTAL_WIDTH;
    make_room(line, width);
    wm_buffer_text(line->out, "'\"$(printf '");
    for (size_t i = 0; i < length; i++)
        wm_buffer_printf(line->out, "\\%03o", (uint8_t)bytes[i]);
    wm_buffer_text(line->out, "')\"'");
    line->column += width;
}

static void add_quoted(wm_shell_line *line, const char *word)
{
    add(line, "'");
    for (const char *at = word; *at;) {
        const wm_character c = wm_character_at(at);
        if (c.code == '\n') {
            /* Closing and opening the quote keeps a space from ending the line. */
            wm_buffer_text(line->out, at > word && at[-1] == ' ' ? "''\n" : "\n");
            line->column = 0;
        } else if (c.code == '\'') {
            make_room(line, strlen("'\\''"));
            add(line, "'\\''");
        } else if (wm_utf8_steers_display(c.code)) {
            add_control(line, at, c.length);
        } else {
            make_room(line, c.width);
            wm_buffer_add(line->out, at, c.length);
            line->column += c.width;
        }
        at += c.length;
    }
    add(line, "'");
}

static bool needs_no_quotes(const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                               "_-+=,.:/@%";
    /* zsh expands a word that starts with '='. */
    return *word && *word != '=' && !word[strspn(word, safe)];
}

void wm_shell_word(wm_shell_line *line, const char *word)
{
    wm_buffer valid = {0};
    wm_add_valid(&valid, word);
    line->out->failed |= valid.failed;
    word = wm_buffer_view(&valid);

    const size_t room = line->width - CONTINUATION_WIDTH;
    const bool bare = needs_no_quotes(word) && INDENT + strlen(word) <= room;
    const size_t width = wm_text_width(word) + (bare ? 0 : 2);
    if (line->started && line->column + 1 + width > room) {
        wm_buffer_text(line->out, " \\\n");
        wm_buffer_repeat(line->out, ' ', INDENT);
        line->column = INDENT;
    } else if (line->started) {
        add(line, " ");
    }
    line->started = true;
    if (bare)
        add(line, word);
    else
        add_quoted(line, word);
    wm_buffer_free(&valid);
}

void wm_shell_words(wm_shell_line *line, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wm_shell_word(line, words[i]);
}

wm_shell_line wm_shell_command(wm_buffer *out, size_t width, const char *const *words, size_t count)
{
    wm_shell_line line = {.out = out, .width = width};
    wm_shell_word(&line, "warpmem");
    wm_shell_words(&line, words, count);
    return line;
}
