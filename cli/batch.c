#include "files.h"

const wm_cli_command wm_cli_batch = {
    .name = "batch", .operands = "", .summary = "", .description = ""};
