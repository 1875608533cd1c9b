#include "files.h"

const wm_cli_command wm_cli_check = {
    .name = "check", .operands = "", .summary = "", .description = ""};
