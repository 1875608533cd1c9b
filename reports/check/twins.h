#ifndef WM_REPORTS_CHECK_TWINS_H
#define WM_REPORTS_CHECK_TWINS_H

#include "result/match.h"

/* Lines that read the same, or edited lines of one array and operation, can be told apart only by
 * their order, which moving code changes. This pairs the worst of them with the worst instead. It
 * changes only which line before each line after has. False without memory. */
bool wm_pair_twins_by_waste(wm_line_pairs *pairs, wm_arena *arena);

#endif
