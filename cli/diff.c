#include "files.h"

const wm_cli_command wm_cli_diff = {
    .name = "diff", .operands = "", .summary = "", .description = ""};
