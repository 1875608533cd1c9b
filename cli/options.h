/* The options of all commands, listed once. Parsing and --help are both made from this list. */
#ifndef WM_CLI_OPTIONS_H
#define WM_CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    OPTION_PATTERN_TEXT,
    OPTION_SET,
    OPTION_VARY,
    OPTION_BLOCK,
    OPTION_BLOCKS,
    OPTION_GRID,
    OPTION_DOMAIN,
    OPTION_KERNEL,
    OPTION_TUNE,
    OPTION_LAUNCH,
    OPTION_SALVAGE,
    OPTION_ARG,
    OPTION_SMEM,
    OPTION_REGS,
    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_STD,
    OPTION_COMPILER,
    OPTION_GPU,
    OPTION_CARVEOUT,
    OPTION_SCHEDULER,
    OPTION_WARM_L2,
    OPTION_OVERLAP,
    OPTION_COLD,
    OPTION_SAMPLE,
    OPTION_TIMELINE,
    OPTION_MISSES,
    OPTION_MAX_INSTRUCTIONS,
    OPTION_MAX_SIZE,
    OPTION_ADVISE,
    OPTION_ARRAY,
    OPTION_LINE,
    OPTION_SITE,
    OPTION_BLOCK_INDEX,
    OPTION_WARP,
    OPTION_REQUEST,
    OPTION_BEFORE,
    OPTION_AFTER,
    OPTION_MAX,
    OPTION_MIN,
    OPTION_BASELINE,
    OPTION_TOLERANCE,
    OPTION_WAIVE,
    OPTION_SOURCE_ROOT,
    OPTION_SHARD,
    OPTION_JOURNAL,
    OPTION_PARTIAL,
    OPTION_JOBS,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_HELP,
    OPTION_COUNT
} wm_cli_option_id;

typedef struct {
    const char *name;  /* without its dashes; NULL if there is only a letter */
    char letter;       /* or 0 */
    const char *value; /* what --help calls it, as "[=X]" if it is optional; NULL for none */
    const char *help;
} wm_cli_option;

static inline bool wm_cli_may_lack_value(const wm_cli_option *option)
{
    return option->value && option->value[0] == '[' && option->value[1] == '=';
}

extern const wm_cli_option wm_cli_options[OPTION_COUNT];

typedef uint64_t wm_cli_option_set;
_Static_assert(OPTION_COUNT <= 64, "a set has a bit for each option");
#define TAKES(option) (UINT64_C(1) << OPTION_##option)

/* For every command that runs a workload. */
#define WORKLOAD_OPTIONS                                                                       \
    (TAKES(PATTERN_TEXT) | TAKES(SET) | TAKES(BLOCK) | TAKES(GRID) | TAKES(DOMAIN) |           \
     TAKES(KERNEL) | TAKES(TUNE) | TAKES(ARG) | TAKES(SMEM) | TAKES(REGS) | TAKES(DEFINE) |    \
     TAKES(INCLUDE) | TAKES(STD) | TAKES(COMPILER) | TAKES(MAX_INSTRUCTIONS) | TAKES(LAUNCH) | \
     TAKES(SALVAGE))
#define REPLAY_OPTIONS                                                                   \
    (TAKES(GPU) | TAKES(CARVEOUT) | TAKES(SCHEDULER) | TAKES(WARM_L2) | TAKES(OVERLAP) | \
     TAKES(COLD) | TAKES(SAMPLE) | TAKES(TIMELINE) | TAKES(MISSES) | TAKES(JOBS))
#define REPORT_OPTIONS (TAKES(FORMAT) | TAKES(OUTPUT))

#endif
