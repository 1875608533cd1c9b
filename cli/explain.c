#include "files.h"

const wm_cli_command wm_cli_explain = {
    .name = "explain", .operands = "", .summary = "", .description = ""};
