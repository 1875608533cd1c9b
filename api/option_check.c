#include "api/options.h"

const wm_option_row wm_check_option_rows[] = {{0}};
