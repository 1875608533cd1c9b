/* A request in JSON. What has its usual value is left out, since a result may have 100,000. */
#include "reports/json/request.h"

#include "reports/json/fields.h"
#include "reports/json/values.h"

enum { MOST_WIDTH = 32 };

static wm_rule usual_rule(wm_space space)
{
    if (space == WM_SPACE_SHARED)
        return WM_RULE_BANKS;
    return space == WM_SPACE_CONSTANT ? WM_RULE_ADDRESSES : WM_RULE_SECTORS;
}

static void put_unless(json_t **object, const char *key, int64_t value, int64_t usual)
{
    if (value != usual)
        put(object, key, json_integer(value));
}

static void put_if(json_t **object, const char *key, bool flag)
{
    if (flag)
        put(object, key, json_true());
}

static void put_offsets(json_t **object, const wm_request *request)
{
    const wm_lane_pattern *pattern = &request->pattern;
    if (request->offsets) {
        json_t *list = json_array();
        WM_FOR_EACH_BIT (lane, request->mask)
            append(&list, json_integer(request->offsets[lane]));
        put(object, "offsets", list);
        return;
    }
    put(object, "base", json_integer(pattern->base));
    put(object, "stride", json_integer(pattern->stride));
    put_unless(object, "row_lanes", pattern->row_lanes, 0);
    put_unless(object, "row_stride", pattern->row_stride, 0);
    put_unless(object, "first_column", pattern->first_column, 0);
}

json_t *wm_json_request(const wm_request *request)
{
    if (!request)
        return json_null();
    json_t *object = json_object();
    put(&object, "cause", text(wm_cause_names[wm_request_cause(request).kind]));
    put(&object, "transactions", count(request->transactions));
    put(&object, "ideal", count(request->ideal));
    put(&object, "block", count(request->block));
    put(&object, "warp", count(request->warp));
    put(&object, "mask", count(request->mask));
    put_offsets(&object, request);
    if (request->in_array)
        put(&object, "array_alignment", count(request->origin));
    put_unless(&object, "block_x", request->block_x, 0);
    if (request->rule != usual_rule(request->space))
        put(&object, "rule", text(wm_rule_names[request->rule]));
    put_unless(&object, "group_lanes", request->group_lanes, WM_WARP_LANES);
    put_if(&object, "in_turns", request->in_turns);
    put_if(&object, "compares", request->compares);
    return object;
}

static int64_t number(const wm_json_cursor *object, const char *key, int64_t least, int64_t most)
{
    return wm_cursor_integer(wm_cursor_member(object, key), least, most);
}

static bool has(const wm_json_cursor *object, const char *key)
{
    return wm_cursor_given(wm_cursor_member(object, key));
}

static int64_t number_or_zero(const wm_json_cursor *object, const char *key, int64_t least,
                              int64_t most)
{
    return has(object, key) ? number(object, key, least, most) : 0;
}

static uint8_t power_of_two(const wm_json_cursor *object, const char *key, int64_t most)
{
    const int64_t value = number(object, key, 1, most);
    if (value & (value - 1))
        wm_cursor_fail(wm_cursor_member(object, key), "expected a power of two");
    return (uint8_t)value;
}

static void read_pattern(const wm_json_cursor *at, wm_lane_pattern *pattern)
{
    pattern->base = number(at, "base", INT64_MIN, INT64_MAX);
    pattern->stride = number(at, "stride", INT64_MIN, INT64_MAX);
    pattern->row_lanes = (uint32_t)number_or_zero(at, "row_lanes", 1, WM_BLOCK_THREADS);
    pattern->row_stride = number_or_zero(at, "row_stride", INT64_MIN, INT64_MAX);
    pattern->first_column =
        (uint32_t)number_or_zero(at, "first_column", 0, WM_MAX(pattern->row_lanes, 1) - 1);
}

static const int64_t *read_offsets(wm_json_cursor list, uint32_t mask)
{
    if (wm_cursor_length(list) != wm_count_bits(mask))
        wm_cursor_fail(list, "expected %u offsets, one for each lane of the mask",
                       wm_count_bits(mask));
    int64_t *offsets = wm_cursor_alloc(list, WM_WARP_LANES, sizeof *offsets);
    size_t at = 0;
    WM_FOR_EACH_BIT (lane, offsets ? mask : 0)
        offsets[lane] = wm_cursor_integer(wm_cursor_item(&list, at++), INT64_MIN, INT64_MAX);
    return offsets;
}

static void read_service(const wm_json_cursor *at, wm_request *request)
{
    const wm_json_cursor *site = at->parent;
    const wm_json_cursor rule = wm_cursor_member(at, "rule");
    request->space =
        (uint8_t)term_at(wm_cursor_member(site, "space"), "space", wm_space_names, WM_SPACE_COUNT);
    request->op = (uint8_t)term_at(wm_cursor_member(site, "op"), "op", wm_op_names, WM_OP_COUNT);
    request->width = power_of_two(site, "width", MOST_WIDTH);
    const wm_rule usual = usual_rule(request->space);
    request->rule =
        (uint8_t)(wm_cursor_given(rule) ? term_at(rule, "rule", wm_rule_names, WM_RULE_COUNT)
                                        : usual);
    if (WM_COMPARE(request->rule, WM_RULE_ADDRESSES) != WM_COMPARE(usual, WM_RULE_ADDRESSES))
        wm_cursor_fail(rule, "\"%s\" is no rule of %s memory", wm_rule_names[request->rule],
                       wm_space_names[request->space]);
    request->group_lanes =
        has(at, "group_lanes") ? power_of_two(at, "group_lanes", WM_WARP_LANES) : WM_WARP_LANES;
    request->in_turns = optional_flag(at, "in_turns");
    request->compares = optional_flag(at, "compares");
}

const wm_request *wm_read_request(wm_json_cursor at)
{
    wm_request *request = wm_cursor_given(at) ? wm_cursor_alloc(at, 1, sizeof *request) : NULL;
    if (!request)
        return NULL;
    request->transactions = (uint16_t)number(&at, "transactions", 1, UINT16_MAX);
    request->ideal = (uint16_t)number(&at, "ideal", 1, request->transactions);
    request->block = (uint64_t)number(&at, "block", 0, INT64_MAX);
    request->warp = (uint8_t)number(&at, "warp", 0, WM_BLOCK_WARPS - 1);
    request->mask = (uint32_t)number(&at, "mask", 1, UINT32_MAX);
    if (has(&at, "offsets"))
        request->offsets = read_offsets(wm_cursor_member(&at, "offsets"), request->mask);
    else
        read_pattern(&at, &request->pattern);
    request->in_array = has(&at, "array_alignment");
    request->origin = (uint8_t)number_or_zero(&at, "array_alignment", 0, WM_REQUEST_ALIGNMENT - 1);
    request->block_x = (uint16_t)number_or_zero(&at, "block_x", 1, WM_BLOCK_THREADS);
    read_service(&at, request);
    return request;
}
