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

/* ---- Diffs ---- */

typedef struct wm_diff wm_diff;

/* Compares two results by launch and by line. They must outlive the diff. */
wm_diff *wm_diff_results(const wm_result *before, const wm_result *after, wm_error *err);
/* Compares the results of two operands, which may be the same workload, or sets one beside a
 * profile, in either order. The options are for each workload. "before" and "after" add a setting
 * for that side alone: an option and its value, as in "block=32x8", or what "set" takes. */
wm_diff *wm_diff_operands(wm_operand *before, wm_operand *after, const wm_options *options,
                          wm_error *err);
void wm_diff_free(wm_diff *diff);

/* Whether any figure differs. Beside a profile: whether an exact one disagrees with it. */
bool wm_diff_changed(const wm_diff *diff);

/* The formats are "text", "md", "html", "json" and "csv". Release the text with free(). */
char *wm_diff_render(const wm_diff *diff, const char *format, wm_error *err);
wm_status wm_diff_write(const wm_diff *diff, const char *format, const char *path, wm_error *err);
