/* Threads that do one job together, again and again. */
#ifndef WM_BASE_TEAM_H
#define WM_BASE_TEAM_H

#include "base/common.h"

typedef struct wm_team wm_team;
typedef void wm_team_job(void *context, uint32_t member);

/* The cores that this process may use. */
uint32_t wm_core_count(void);

/* The caller is member 0. If the system refuses threads the team is smaller, so results must not
 * depend on its size. NULL if memory runs out. */
wm_team *wm_team_new(uint32_t wanted);
uint32_t wm_team_size(const wm_team *team);
/* Calls the job once with each member's number, as a rule on that member's thread, and returns when
 * all are done. So the calls must not wait for each other. */
void wm_team_run(wm_team *team, wm_team_job *job, void *context);
void wm_team_free(wm_team *team);

#endif
