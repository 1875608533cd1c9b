/* ---- Explaining ---- */

/* Analyzes the workload and picks one request: by default the worst of the worst site. The options
 * array, line and site narrow the sites, and block-index, warp and request the requests. Rendering
 * the result as "text", "md", "html", "svg" or "json" then draws that request and names the cause of
 * its cost; docs/explain.md shows how. It is an error if nothing fits. */
wm_result *wm_explain(wm_workload *workload, const wm_options *options, wm_error *err);
/* Does the same to a result that is at hand, which holds only the worst request of each site. The
 * options kernel, launch and block narrow its entries; of a sweep's, the fastest that fits is used.
 * On failure the result is as it was. */
wm_status wm_result_explain(wm_result *result, const wm_options *options, wm_error *err);
