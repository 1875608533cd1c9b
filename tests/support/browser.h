/* Headless Chromium, driven through a pipe, on files of the current folder. Each of these leaves
 * the test if it fails. */
#ifndef WM_TESTS_BROWSER_H
#define WM_TESTS_BROWSER_H

#include "base/common.h"

/* Starts Chromium the first time, or ends the program as skipped if there is none. */
void browser_open(const char *file);
void browser_quit(void);

/* Sends a command of the DevTools protocol to the page. `params` is printf's format of its JSON. */
void browser_command(const char *method, const char *params, ...) WM_PRINTF(2, 3);
/* The value of a script, which must be a string or a promise of one. It lasts until the next call.
 */
const char *browser_value(const char *script, ...) WM_PRINTF(1, 2);

#endif
