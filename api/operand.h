/* A workload, a saved result or a profile. */
#ifndef WM_API_OPERAND_H
#define WM_API_OPERAND_H

#include "traces/input.h"

struct wm_operand {
    wm_operand_kind kind;
    wm_workload *workload;
    wm_input *input; /* of the other two */
};

#endif
