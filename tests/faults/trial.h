/* One run of the program with one fault, and what it leaves behind. */
#ifndef WM_TESTS_FAULTS_TRIAL_H
#define WM_TESTS_FAULTS_TRIAL_H

#include "base/buffer.h"
#include "tests/faults/injector.h"

/* It reads from in/ and made/, and writes to standard output or to out/, where an older file of the
 * name after -o is waiting. TMPDIR is out/ too, and standard input is a trace. */
typedef struct {
    const char *line; /* what follows "warpmem", with a space between words */
    uint32_t conditions;
    int status; /* of a run without a fault */
} scenario;

typedef struct {
    int status; /* the exit status, or 128 plus the signal that ended it */
    wm_buffer out, errors;
    wm_buffer files; /* the name and a checksum of each in out/, but for a journal */
    bool has_journal;
    ledger books;
} trial;

/* Puts out/ as it is before a run. */
void set_the_scene(const scenario *scene);
/* Fills in `files` and `has_journal`. */
void list_files(trial *result);
/* `sites` may be NULL. Otherwise it must be shared with child processes. */
void run_trial(const scenario *scene, fault wanted, site_table *sites, trial *result);
void free_trial(trial *result);

/* Zeroed memory that child processes share. */
void *shared_memory(size_t size);

#endif
