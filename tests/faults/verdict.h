/* Whether a run with a fault ended as it should. */
#ifndef WM_TESTS_FAULTS_VERDICT_H
#define WM_TESTS_FAULTS_VERDICT_H

#include "tests/faults/trial.h"

typedef struct {
    const scenario *scene;
    trial before; /* only its files */
    trial clean;  /* the run without a fault */
} reference;

/* What is wrong with the run, or NULL. It may run the scenario again, to see a journal resume. */
const char *find_flaw(const reference *known, const trial *run);
void print_flaw(const reference *known, const trial *run, const char *flaw);

#endif
