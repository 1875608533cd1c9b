/* Tries the launch with x and y exchanged, and in other blocks. */
#ifndef WM_ANALYZER_ADVICE_SHAPES_H
#define WM_ANALYZER_ADVICE_SHAPES_H

#include "analyzer/advice/relaunch.h"
#include "analyzer/advice/trial.h"

wm_status wm_try_shapes(wm_trials *trials, wm_search *search, wm_relauncher *relauncher,
                        wm_error *err);

#endif
