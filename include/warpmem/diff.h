/* ---- Operands ---- */

/* What a user names where more than a workload will do. */
typedef struct wm_operand wm_operand;

typedef enum {
    WM_OPERAND_WORKLOAD = 0,
    WM_OPERAND_RESULT = 1, /* saved as JSON */
    WM_OPERAND_PROFILE = 2 /* a CSV export from Nsight Compute */
} wm_operand_kind;

/* Opens what wm_workload_open does, a saved result or a profile, and tells them apart by content.
 * The file is read once, so it may be a pipe, and it may be compressed. */
wm_operand *wm_operand_open(const char *name, wm_error *err);
/* A workload, as from wm_workload_from_text. */
wm_operand *wm_operand_from_text(const char *name, const char *text, wm_error *err);
void wm_operand_free(wm_operand *operand);

wm_operand_kind wm_operand_kind_of(const wm_operand *operand);
/* NULL unless it is a workload. It lasts as long as the operand. */
wm_workload *wm_operand_workload(wm_operand *operand);
/* Reads the saved result, which can be done once and ignores `options`. Or analyzes the workload,
 * or sweeps it if the options list block shapes or vary a parameter. A profile is an error. */
wm_result *wm_operand_result(wm_operand *operand, const wm_options *options, wm_error *err);
