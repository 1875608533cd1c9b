#include "base/mangled.h"

#include <string.h>

/* Each part is spelled as its length and its letters. After an N, namespaces come first. */
wm_span wm_plain_name(const char *name)
{
    wm_span last = wm_span_of(name);
    if (strncmp(name, "_Z", 2) != 0)
        return last;
    const char *end = name + last.length;
    const char *at = name + 2;
    const bool nested = *at == 'N';
    do {
        at += strspn(at, "NKL");
        const size_t digits = strspn(at, "0123456789");
        uint64_t length = 0;
        if (!wm_parse_unsigned((wm_span){at, digits}, &length) || !length ||
            length > (size_t)(end - at) - digits)
            break;
        last = (wm_span){at + digits, length};
        at += digits + length;
    } while (nested);
    return last;
}
