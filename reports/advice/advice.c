#include "reports/advice/advice.h"

void wm_describe_advice(wm_report *report)
{
    (void)report;
}

void wm_add_advice(wm_report *report, const wm_kernel_result *kernel)
{
    (void)report, (void)kernel;
}
