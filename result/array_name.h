#ifndef WM_RESULT_ARRAY_NAME_H
#define WM_RESULT_ARRAY_NAME_H

#include "result/result.h"

/* The name by which another run knows the site's array. A trace names an allocation by its
 * address, which changes from run to run, and so gives "". */
static inline const char *wm_lasting_array_name(const wm_site_result *site)
{
    return site->array[0] == '0' && site->array[1] == 'x' ? "" : site->array;
}

#endif
