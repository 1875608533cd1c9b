/* The values of --max, --min, --tolerance and --waive: fields between commas, with a scope. */
#ifndef WM_REPORTS_CHECK_FIELDS_H
#define WM_REPORTS_CHECK_FIELDS_H

#include "reports/check/policy.h"

enum { WM_MOST_FIELDS = 32 };

/* NAME or NAME=VALUE, trimmed. */
typedef struct {
    wm_span name, value;
    bool has_value;
} wm_clause_field;

typedef struct {
    wm_clause_field items[WM_MOST_FIELDS]; /* those that are not part of the scope or the reason */
    size_t count;
    wm_clause_scope scope;
    const char *scope_text; /* as in ",kernel=k,array=a"; "" if there is none */
    const char *reason;
} wm_clause_fields;

wm_status wm_read_fields(const char *text, wm_arena *arena, wm_clause_fields *fields,
                         wm_error *err);

#endif
