#include "options.h"

#include <stddef.h>

const wm_cli_option wm_cli_options[OPTION_COUNT] = {
    [OPTION_PATTERN_TEXT] = {NULL, 'e', "TEXT", "take TEXT as the pattern, in place of a WORKLOAD"},
    [OPTION_SET] = {"set", 0, "NAME=VALUE", "set a parameter of the pattern; can be repeated"},
    [OPTION_VARY] = {"vary", 0, "NAME=A,B,...",
                     "try each value of a parameter (0..3 is a range); can be repeated"},
    [OPTION_BLOCK] = {"block", 0, "SHAPE", "threads per block: 256, 32x8 or 8x8x4"},
    [OPTION_BLOCKS] = {"blocks", 0, "SHAPE,...",
                       "block shapes to try (default: every sensible one for the domain)"},
    [OPTION_GRID] = {"grid", 0, "SHAPE", "blocks in the grid, whatever the block's shape"},
    [OPTION_DOMAIN] = {"domain", 0, "SHAPE",
                       "threads wanted per dimension; the grid follows from the block"},
    [OPTION_KERNEL] = {"kernel", 0, "NAME", "use only this kernel of a trace"},
    [OPTION_SMEM] = {"smem", 0, "BYTES", "dynamic shared memory per block"},
    [OPTION_REGS] = {"regs", 0, "N", "registers per thread, which can limit occupancy"},
    [OPTION_GPU] = {"gpu", 0, "NAME|FILE",
                    "a preset from 'warpmem list gpus', or your own (default: h100)"},
    [OPTION_MAX_INSTRUCTIONS] = {"max-instructions", 0, "N",
                                 "warp instructions per block before a loop counts as endless"},
    [OPTION_JOBS] = {"jobs", 0, "N", "threads to use (default: one per core)"},
    [OPTION_FORMAT] = {"format", 0, "FORMAT",
                       "text, json, csv or md (default: by PATH's ending, else text)"},
    [OPTION_OUTPUT] = {"output", 'o', "PATH",
                       "write to PATH, whole or not at all (default: standard output)"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
};
