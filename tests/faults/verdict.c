#include "tests/faults/verdict.h"

#include <execinfo.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SYSTEM_FAILED = 3, SIGNAL_STATUS = 128 };

static bool starts_with(const wm_buffer *whole, const wm_buffer *start)
{
    return start->length <= whole->length &&
           memcmp(wm_buffer_view(whole), wm_buffer_view(start), start->length) == 0;
}

static bool is_same(const wm_buffer *a, const wm_buffer *b)
{
    return a->length == b->length && starts_with(a, b);
}

static bool says(const trial *run, const char *words)
{
    return strstr(wm_buffer_view(&run->errors), words) != NULL;
}

static const char *find_leak(const ledger *books)
{
    return books->has_children       ? "a child process outlives it"
           : !books->has_returned    ? NULL
           : books->live_blocks      ? "it leaks memory"
           : books->open_descriptors ? "it leaks a descriptor"
           : books->live_threads     ? "it leaves a thread running"
                                     : NULL;
}

static const char *find_difference(const trial *clean, const trial *run)
{
    return run->status != clean->status             ? "the exit status is wrong"
           : !is_same(&run->out, &clean->out)       ? "the output differs"
           : !is_same(&run->files, &clean->files)   ? "the files differ"
           : run->has_journal != clean->has_journal ? "a journal is left"
                                                    : NULL;
}

static const char *find_flaw_in_failure(const reference *known, const trial *run)
{
    static const char *const causes[] = {[FAULT_MEMORY] = "memory",
                                         [FAULT_WRITE] = "No space left",
                                         [FAULT_READ] = "Input/output error",
                                         [FAULT_START] = "cannot run"};
    if (!says(run, causes[run->books.wanted.kind]))
        return "the message does not name the cause";
    if (!is_same(&run->files, &known->before.files))
        return "it failed, but changed the files";
    if (run->has_journal && !known->before.has_journal && !says(run, "keeps the finished work"))
        return "a journal is left without a word";
    return NULL;
}

static const char *find_flaw_in_interruption(const reference *known, const trial *run)
{
    if (run->status != SIGNAL_STATUS + signal_of(run->books.wanted))
        return "it did not end by the signal";
    if (!is_same(&run->files, &known->before.files) && !is_same(&run->files, &known->clean.files))
        return "the files are neither the old ones nor the new";
    return NULL;
}

static bool resumes(const reference *known)
{
    trial again = {0};
    run_trial(known->scene, (fault){.kind = FAULT_KINDS}, NULL, &again);
    const bool is_right = !find_difference(&known->clean, &again);
    free_trial(&again);
    return is_right;
}

const char *find_flaw(const reference *known, const trial *run)
{
    const bool was_struck = run->books.stack_depth > 0;
    const bool was_interrupted = was_struck && run->books.wanted.kind == FAULT_SIGNAL;
    const char *flaw = find_leak(&run->books);
    if (flaw)
        return flaw;
    if (!was_interrupted && (!was_struck || run->status != EXIT_SYSTEM_FAILED)) {
        flaw = find_difference(&known->clean, run);
        return flaw || is_same(&run->errors, &known->clean.errors) ? flaw : "the messages differ";
    }
    flaw =
        was_interrupted ? find_flaw_in_interruption(known, run) : find_flaw_in_failure(known, run);
    if (flaw)
        return flaw;
    if (!starts_with(&known->clean.out, &run->out))
        return "what it printed is not the start of the right output";
    if (known->before.has_journal && !run->has_journal &&
        !is_same(&run->files, &known->clean.files))
        return "an earlier run's journal is lost";
    return run->has_journal && !resumes(known) ? "its journal does not resume" : NULL;
}

void print_flaw(const reference *known, const trial *run, const char *flaw)
{
    static const char *const names[] = {"allocation", "write", "read", "start", "signal", "none"};
    const fault wanted = run->books.wanted;
    fprintf(stderr, "\nwarpmem %s\n%s %u%s: %s\nstatus %d, files %s\n%.400s", known->scene->line,
            names[wanted.kind], wanted.number, wanted.lasts ? " and all later" : "", flaw,
            run->status, wm_buffer_view(&run->files), wm_buffer_view(&run->errors));
    backtrace_symbols_fd(run->books.stack, run->books.stack_depth, STDERR_FILENO);
}
