/* Counts what the program asks of the system, and makes a chosen request fail. */
#ifndef WM_TESTS_FAULTS_INJECTOR_H
#define WM_TESTS_FAULTS_INJECTOR_H

#include <stdatomic.h>

#include "base/common.h"

typedef enum {
    FAULT_MEMORY, /* malloc and its kin in any library, and each request to an arena */
    FAULT_WRITE,  /* making, writing, closing and naming a file */
    FAULT_READ,   /* opening and reading one */
    FAULT_START,  /* of a thread or a process */
    FAULT_SIGNAL, /* nothing fails, but a signal comes just before any of the last three */
    FAULT_KINDS
} fault_kind;

/* What a run meets besides its fault. */
enum {
    WITH_THREADS = 1,    /* two cores in place of one */
    WITH_SPILLS = 2,     /* spools have next to no memory */
    WITHOUT_TMPFILE = 4, /* as on NFS */
    WITH_JOURNAL = 8,    /* an earlier run has left one */
    WITH_OLD_PLOTS = 16, /* an earlier report has left its plots */
    WITH_FORWARDING = 32 /* signals go to a recorded program, so none is sent */
};

typedef struct {
    fault_kind kind; /* FAULT_KINDS for none */
    uint32_t number; /* of the request, among those of its kind */
    bool lasts;      /* all later ones fail too */
} fault;

enum { MOST_REQUESTS = 1 << 18, STACK_DEPTH = 16 };

/* Shared between the test and the process that runs the program. */
typedef struct {
    fault wanted;
    uint32_t conditions;
    bool notes_sites;

    atomic_uint_least32_t requests[FAULT_KINDS], temporary_files, threads;
    atomic_int_least32_t live_blocks, live_threads;
    int32_t open_descriptors;
    bool has_returned, has_children;
    void *stack[STACK_DEPTH]; /* of the request that failed */
    int stack_depth;          /* 0 if none did */
} ledger;

/* A hash of each request's callers, if the ledger asks for that. */
typedef uint32_t site_table[FAULT_KINDS][MOST_REQUESTS];

void start_injecting(ledger *into, site_table *table);
void stop_injecting(void);
int signal_of(fault which);

/* For the wrappers. */

/* NULL when nothing is injected, and on a thread that is between these two. */
ledger *current_ledger(void);
void pause_injecting(void);
void resume_injecting(void);
/* Counts a request. If it is to fail, sets errno to `code`. */
bool must_fail(fault_kind kind, int code);

/* Heads the function that stands in for `name`. CMakeLists.txt looks for these lines. */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#endif
