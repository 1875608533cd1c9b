/* Where an address operand leads, and the checks, requests, reads and writes that go there. */
#ifndef WM_GEN_PTX_LOWER_TARGETS_H
#define WM_GEN_PTX_LOWER_TARGETS_H

#include "gen/ptx/lower/lowering.h"

typedef struct {
    wm_ptx_space space; /* never generic */
    wm_ptx_origins origins;
    wm_reg address; /* 64 bits, in that space, */
    uint64_t start; /* and measured from here */
} wm_ptx_target;

/* For an address, generic or not, that is known to lie in `space`. */
wm_ptx_target wm_ptx_target_in(wm_ptx_step *step, const wm_ptx_operand *operand,
                               wm_ptx_space space);
/* Whether a generic address lies in that space. */
wm_reg wm_ptx_is_in_space(wm_builder *b, wm_reg address, wm_ptx_space space);

/* Calls `visit` for the space that the instruction names, or for each that a generic address may
 * lie in, with only the threads whose address does; and commits the results. */
typedef void wm_ptx_target_fn(wm_ptx_step *step, const wm_ptx_target *target);
void wm_ptx_visit_targets(wm_ptx_step *step, const wm_ptx_operand *operand,
                          wm_ptx_target_fn *visit);

/* The regions that it may be in, in turn: start with WM_NONE, and stop when that comes back. */
uint32_t wm_ptx_next_region(const wm_ptx_regions *regions, const wm_ptx_target *target,
                            uint32_t previous);
bool wm_ptx_is_alone(const wm_ptx_regions *regions, const wm_ptx_target *target, uint32_t region);
/* `offset` bytes past the target, measured from the start of `array`. */
wm_place wm_ptx_place_in(const wm_ptx_regions *regions, uint32_t array, const wm_ptx_target *target,
                         uint64_t offset);
wm_ptx_target wm_ptx_target_plus(wm_ptx_step *step, const wm_ptx_target *target, wm_reg bytes);

/* bounds.c: stops the launch unless `width` bytes there exist and are aligned. */
void wm_ptx_check_bounds(wm_ptx_step *step, const wm_ptx_target *target, uint32_t width);
/* Stops it for an address that is in no region at all, unless `value` is below `limit`. */
void wm_ptx_check_not_stray(wm_ptx_step *step, wm_reg value, uint64_t limit);

/* requests.c and contents.c. Each of these works `offset` bytes past the target. */

/* Fills in the site's array, and its space unless that is texture. Returns the token. */
wm_reg wm_ptx_request(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, wm_site site,
                      wm_reg data);
void wm_ptx_request_bulk(wm_ptx_step *step, const wm_ptx_target *target, wm_op op, wm_reg bytes);
wm_reg wm_ptx_read(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, uint32_t bytes,
                   wm_reg token);
void wm_ptx_write(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset, uint32_t bytes,
                  wm_reg value);

typedef struct {
    wm_atomic kind;
    wm_type type;
    wm_reg value, expected;
} wm_ptx_change;

wm_reg wm_ptx_update(wm_ptx_step *step, const wm_ptx_target *target, uint64_t offset,
                     wm_ptx_change change);

/* accesses.c */
wm_hint wm_ptx_hint(const wm_ptx_instr *instr);
/* The bytes of one element of the instruction's type, if it has one and `values` has an operand for
 * each element. Otherwise it is malformed, and this is 0. */
uint32_t wm_ptx_expect_elements(wm_ptx_step *step, const wm_ptx_operand *values);
/* Makes `bytes` bytes there unknown. */
void wm_ptx_write_unknown(wm_ptx_step *step, const wm_ptx_target *target, uint32_t bytes);

#endif
