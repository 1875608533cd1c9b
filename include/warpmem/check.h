/* ---- Checking ---- */

/* The outcome of holding a result to budgets and a baseline. It needs neither result afterwards. */
typedef struct wm_verdict wm_verdict;

/* The options of a check are max, min, waive and tolerance, which add to earlier calls, and
 * baseline and source-root: ("max", "sectors_over_ideal=1.25,array=in"). "baseline" is the path
 * that messages give for the baseline; the caller reads it, with wm_result_read. */

/* Fails as wm_result_check would if the options alone are at fault: call it before a long run. */
wm_status wm_check_budgets(const wm_options *options, bool has_baseline, wm_error *err);
/* `baseline` may be NULL. A broken budget is no error, but a verdict that has not passed. A check
 * that could test nothing is an error. It reads source files, to find their paths and columns. */
wm_verdict *wm_result_check(const wm_result *result, const wm_result *baseline,
                            const wm_options *options, wm_error *err);
void wm_verdict_free(wm_verdict *verdict);

bool wm_verdict_passed(const wm_verdict *verdict);
/* The formats are "text", "sarif", "json" and "md". Release the text with free(). */
char *wm_verdict_render(const wm_verdict *verdict, const char *format, wm_error *err);
wm_status wm_verdict_write(const wm_verdict *verdict, const char *format, const char *path,
                           wm_error *err);
