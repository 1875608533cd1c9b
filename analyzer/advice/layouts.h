/* Replays the layouts and wider accesses that a search has found, alone and together. */
#ifndef WM_ANALYZER_ADVICE_LAYOUTS_H
#define WM_ANALYZER_ADVICE_LAYOUTS_H

#include "analyzer/advice/trial.h"

wm_status wm_try_layouts(wm_trials *trials, wm_search *search, wm_error *err);

#endif
