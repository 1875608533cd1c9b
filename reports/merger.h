/* What the parts of a merge share. */
#ifndef WM_REPORTS_MERGER_H
#define WM_REPORTS_MERGER_H

#include "base/index.h"
#include "result/result.h"

/* How often one entry has been seen. */
typedef struct {
    const wm_result *file; /* the last that had it */
    size_t in_file, kept;
    size_t place; /* of the first among the merged kernels */
} wm_entry_tally;

typedef struct {
    wm_result *merged;
    wm_index entries;
    WM_VECTOR(wm_entry_tally) tallies;
    wm_index param_names;
    wm_index commands;
    WM_VECTOR(wm_command) parts;
    bool keeps_numbers; /* the files hold launches of one workload */
    bool failed;        /* for want of memory */
} wm_merger;

/* Adds the file's entries that are new, and from the others what the kept ones lack. */
void wm_merge_entries(wm_merger *merge, const wm_result *file);

#endif
