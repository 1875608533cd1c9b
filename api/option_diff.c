#include "api/option_diff.h"

const wm_option_row wm_diff_option_rows[] = {{0}};
