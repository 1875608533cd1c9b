#include "base/embedded.h"

#include <stddef.h>
#include <strings.h>

const wm_embedded_file *wm_embedded_find(const wm_embedded_file *table, const char *name)
{
    for (; table->name; table++)
        if (strcasecmp(table->name, name) == 0)
            return table;
    return NULL;
}
