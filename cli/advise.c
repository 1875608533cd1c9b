#include "files.h"

const wm_cli_command wm_cli_advise = {
    .name = "advise", .operands = "", .summary = "", .description = ""};
