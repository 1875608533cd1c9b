/* Running the built program, without a shell. */
#ifndef WM_TESTS_COMMAND_LINE_H
#define WM_TESTS_COMMAND_LINE_H

#include "base/common.h"

typedef enum {
    TO_TEXT, /* a file that is read back into the outcome */
    TO_TERMINAL,
    TO_BROKEN_PIPE, /* with SIGPIPE ignored, as a service manager leaves it */
    TO_NOTHING      /* closed */
} stream_kind;

/* Zeroed, it gives the program an empty standard input and keeps what it prints. */
typedef struct {
    const char *piped_from;  /* a file whose bytes arrive on standard input through a pipe */
    stream_kind out, errors; /* at most one of them is a terminal */
    uint64_t largest_file;   /* RLIMIT_FSIZE; 0 for no limit */
    uint64_t most_memory;    /* RLIMIT_AS, likewise; not under a sanitizer or an emulator */
    uint64_t most_seconds;   /* RLIMIT_CPU, likewise */
    int stop_with;           /* a signal, sent once a file in this folder is partly written */
} surroundings;

/* The texts last until the next run. */
typedef struct {
    int status; /* the exit status, or 128 plus the signal that ended it */
    const char *out, *errors;
    double cpu_seconds;
} outcome;

/* `line` is what follows "warpmem": words between spaces, 'quoted words', < FILE and > FILE. */
outcome run_warpmem_in(surroundings around, const char *line);
outcome run_warpmem(const char *line);

/* Expects status 0 and no message. Returns a copy of the standard output, which lasts until the
 * second call after this one, so that two runs can be compared. */
const char *output_of(const char *line);
/* Expects `status`, nothing on standard output, and a message that contains `part`. */
void expect_refusal(const char *line, int status, const char *part);

/* Expects each line of `text` that starts with `lead` to run. Returns how many there were. */
size_t run_lines(const char *text, const char *lead);

void expect_file_holds(const char *path, const char *text);
/* Hidden ones too, in the current folder. */
size_t count_files(void);

#endif
