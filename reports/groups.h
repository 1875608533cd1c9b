/* Sites added up by array or by line. */
#ifndef WM_REPORTS_GROUPS_H
#define WM_REPORTS_GROUPS_H

#include "result/figures.h"

/* Ways to tell sites apart. A bulk copy's pieces never share a row with other accesses. */
typedef enum {
    WM_BY_ARRAY = 1, /* the sites of one space that name no array are a group too */
    WM_BY_LINE = 2,  /* a site with no source line is a line of its own */
    WM_BY_ACCESS = WM_BY_ARRAY | WM_BY_LINE /* those two, and the operation */
} wm_grouping;

typedef struct {
    const wm_kernel_result *kernel; /* where its first site is */
    const wm_site_result *site;
    size_t site_count;
    wm_figures figures;
} wm_group;

typedef WM_VECTOR(wm_group) wm_groups;

/* Fills an empty vector, in the order of each group's first site. False when memory runs out; the
 * caller frees groups->items either way. */
bool wm_group_sites(const wm_gpu_result *gpu, const wm_kernel_result *kernels, size_t kernel_count,
                    wm_grouping grouping, wm_groups *groups);

/* Most transactions beyond the ideal first, then most transactions. */
void wm_sort_worst_first(wm_groups *groups);
bool wm_on_same_line(const wm_group *a, const wm_group *b);

#endif
