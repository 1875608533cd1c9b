/* Turns the records of NVBit tools, each a machine instruction with 32 addresses, into rows. */
#ifndef WM_TRACES_ROWS_RECORDS_H
#define WM_TRACES_ROWS_RECORDS_H

#include "traces/findings.h"
#include "traces/rows/holder.h"

typedef struct {
    wm_row row; /* all but its site; the mask only if `has_mask` */
    wm_span opcode;
    uint64_t pc;
    bool has_pc, has_mask;
} wm_sass_record;

/* What a launch's records could not tell us. It is the `details` of a held launch. */
typedef struct {
    wm_sass_tally skipped;
    uint64_t records, unmatched, generic, doubtful_zeros, only_zeros;
    bool lacks_pc, lacks_mask;
} wm_record_findings;

/* Start it as {.holder = holder}. */
typedef struct {
    wm_holder *holder;
    wm_index keys;
    WM_VECTOR(struct wm_logged_instruction) instructions;
    wm_buffer key;
} wm_records;

wm_status wm_records_add(wm_records *records, wm_held_launch *launch, wm_sass_record *record,
                         wm_error *err);
void wm_records_free(wm_records *records);

/* For a dialect. */
wm_status wm_records_annotate(const wm_held_launch *held, wm_launch *launch, wm_error *err);

#endif
