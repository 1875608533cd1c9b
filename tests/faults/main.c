/* Each allocation, write, read and start of a thread or a process fails in turn, and a signal comes
 * before each. The run must give the bytes of a clean one, or else stop with status 3 or by the
 * signal, and leave nothing behind.
 *
 * WARPMEM_FAULTS chooses the requests: "all"; "sites", the first from each chain of callers; or a
 * number, the seed of a small share. WARPMEM_FAULTS_IN is a wildcard for the scenarios' lines.
 */
#include <execinfo.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/faults/scenarios.h"
#include "tests/faults/verdict.h"
#include "tests/support/harness.h"

enum { SEEN_BITS = 1 << 24 };

static const uint32_t share[FAULT_KINDS] = {
    [FAULT_MEMORY] = 3, [FAULT_WRITE] = 1, [FAULT_READ] = 1, [FAULT_START] = 1, [FAULT_SIGNAL] = 1};

typedef struct {
    bool takes_all;
    site_table *sites; /* NULL for a share */
    uint8_t *seen;     /* a bit for each kind and site */
    uint64_t random;
    uint64_t failed[FAULT_KINDS], lasting;
    trial run;
} campaign;

static void try_fault(campaign *all, const reference *known, fault wanted)
{
    set_the_scene(known->scene);
    run_trial(known->scene, wanted, NULL, &all->run);
    *(wanted.lasts ? &all->lasting : &all->failed[wanted.kind]) += all->run.books.stack_depth > 0;
    const char *flaw = find_flaw(known, &all->run);
    if (flaw)
        print_flaw(known, &all->run, flaw);
    CU_ASSERT_PTR_NULL(flaw);
}

static bool is_new_site(campaign *all, fault_kind kind, uint32_t number)
{
    const uint32_t bit = ((*all->sites)[kind][number] + kind) % SEEN_BITS;
    const bool is_new = !(all->seen[bit / 8] >> bit % 8 & 1);
    all->seen[bit / 8] |= (uint8_t)(1U << bit % 8);
    return is_new;
}

/* A fault that lasts differs only in what happens after it, so one for each site is enough. */
static void try_in_turn(campaign *all, const reference *known, fault_kind kind, uint32_t count)
{
    REQUIRE(count <= MOST_REQUESTS, NULL);
    for (uint32_t number = 0; number < count; number++) {
        const bool is_new = is_new_site(all, kind, number);
        if (is_new || all->takes_all)
            try_fault(all, known, (fault){kind, number, false});
        if (is_new && kind != FAULT_SIGNAL)
            try_fault(all, known, (fault){kind, number, true});
    }
}

static void try_a_share(campaign *all, const reference *known, fault_kind kind, uint32_t count)
{
    for (uint32_t i = 0; i < WM_MIN(share[kind], count); i++)
        try_fault(all, known, (fault){kind, random_below(&all->random, count), i == 1});
}

/* Also holds the scenario to what it is there for. */
static bool run_cleanly(const campaign *all, reference *known)
{
    const scenario *scene = known->scene;
    set_the_scene(scene);
    list_files(&known->before);
    run_trial(scene, (fault){.kind = FAULT_KINDS}, all->sites, &known->clean);
    const ledger *books = &known->clean.books;
    const char *flaw = find_flaw(known, &known->clean);
    if (known->clean.status != scene->status)
        flaw = "the exit status is wrong";
    else if (scene->conditions & WITH_THREADS && !books->threads)
        flaw = "it starts no thread";
    else if (scene->conditions & WITH_SPILLS && !books->temporary_files)
        flaw = "it does not spill";
    if (flaw)
        print_flaw(known, &known->clean, flaw);
    CU_ASSERT_PTR_NULL(flaw);
    return !flaw;
}

static void try_scenario(campaign *all, const scenario *scene)
{
    reference known = {.scene = scene};
    const bool is_sound = run_cleanly(all, &known);
    for (fault_kind kind = 0; is_sound && kind < FAULT_KINDS; kind++)
        if (kind != FAULT_SIGNAL || !(scene->conditions & WITH_FORWARDING))
            (all->sites ? try_in_turn : try_a_share)(all, &known, kind,
                                                     known.clean.books.requests[kind]);
    if (all->sites)
        fprintf(stderr, "%u allocations, %u writes: %s\n", known.clean.books.requests[FAULT_MEMORY],
                known.clean.books.requests[FAULT_WRITE], scene->line);
    free_trial(&known.before);
    free_trial(&known.clean);
}

static void every_fault_ends_cleanly(void)
{
    const char *choice = getenv("WARPMEM_FAULTS"), *part = getenv("WARPMEM_FAULTS_IN");
    campaign all = {.takes_all = choice && strcmp(choice, "all") == 0,
                    .random = choice ? strtoull(choice, NULL, 10) : 0};
    if (all.takes_all || (choice && strcmp(choice, "sites") == 0)) {
        all.sites = shared_memory(sizeof *all.sites);
        all.seen = shared_memory(SEEN_BITS / 8);
    }
    /* Its first call loads a library, which must not happen inside malloc. */
    backtrace(&(void *){NULL}, 1);
    make_inputs();
    for (const scenario *scene = scenarios; scene->line; scene++)
        if (!part || fnmatch(part, scene->line, 0) == 0)
            try_scenario(&all, scene);
    printf("\nfailed %" PRIu64 " allocations, %" PRIu64 " writes, %" PRIu64 " reads and %" PRIu64
           " starts once, and %" PRIu64 " for good; sent %" PRIu64 " signals\n",
           all.failed[FAULT_MEMORY], all.failed[FAULT_WRITE], all.failed[FAULT_READ],
           all.failed[FAULT_START], all.lasting, all.failed[FAULT_SIGNAL]);
    free_trial(&all.run);
}

WRAP(int, main, int argc, char **argv)
{
    (void)argc, (void)argv;
    static const test_case cases[] = {TEST(every_fault_ends_cleanly)};
    return run_tests(__FILE__, cases, WM_ARRAY_LEN(cases));
}
