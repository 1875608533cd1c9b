#include "reports/explanation/explanation.h"

void wm_describe_explanation(wm_report *report)
{
    (void)report;
}

void wm_add_worst_requests(wm_report *report, const wm_kernel_result *kernel)
{
    (void)report, (void)kernel;
}
