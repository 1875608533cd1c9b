/* Reading the items of "kernels" and "skipped". */
#ifndef WM_REPORTS_JSON_READ_ENTRY_H
#define WM_REPORTS_JSON_READ_ENTRY_H

#include "reports/json/fields.h"

item_reader wm_read_kernel;  /* into a wm_kernel_result */
item_reader wm_read_skipped; /* into a wm_skipped_result */

#endif
