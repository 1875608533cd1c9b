/* Command lines that, between them, reach every command, format and kind of input. */
#ifndef WM_TESTS_FAULTS_SCENARIOS_H
#define WM_TESTS_FAULTS_SCENARIOS_H

#include "tests/faults/trial.h"

/* A GPU so small that a run takes next to no time. */
#define TINY " --gpu in/tiny.ini"
#define TILES "transpose --set n=32 --block 32x2" TINY
#define SHAPES "transpose --set n=32 --blocks 32x2,16x4,64x64" TINY

/* The last has no line. */
extern const scenario scenarios[];

/* Makes the folders in/, made/ and out/ in the current one, and sets the environment. */
void make_inputs(void);

#endif
