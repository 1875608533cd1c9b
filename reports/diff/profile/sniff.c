#include "reports/diff/profile/profile.h"

bool wm_profile_sniff(wm_span text)
{
    for (wm_span line; wm_span_split(&text, "\r\n", &line);) {
        wm_span_skip(&line, "\"");
        if (wm_span_skip(&line, "==PROF==") ||
            (wm_span_skip(&line, "ID") && wm_span_contains(line, "Kernel Name")))
            return true;
    }
    return false;
}
