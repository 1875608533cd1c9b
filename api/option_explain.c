#include "api/options.h"

const wm_option_row wm_explain_option_rows[] = {{0}};
