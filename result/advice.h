#ifndef WM_RESULT_ADVICE_H
#define WM_RESULT_ADVICE_H

typedef struct wm_advice wm_advice;

#endif
