#include "api/options.h"

const wm_option_row wm_batch_option_rows[] = {{0}};
