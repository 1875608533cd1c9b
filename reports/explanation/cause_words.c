#include "reports/explanation/cause_words.h"

#include "reports/document/numbers.h"
#include "result/transactions.h"

/* Addresses alone cannot tell a short row from a large structure. */
enum { LARGEST_STRUCTURE = 256 };

typedef struct {
    wm_document *doc;
    const wm_request *request;
    wm_cause cause;
} subject;

static const char *bytes(const subject *s, uint64_t count)
{
    return wm_doc_counted(s->doc, count, "byte");
}

static bool is_shared(const subject *s)
{
    return s->request->space == WM_SPACE_SHARED;
}

/* The group of lanes that takes most wavefronts. */
typedef struct {
    uint32_t lanes, banks, wavefronts;
} bank_group;

typedef struct {
    bank_group latest, busiest;
} bank_survey;

static void see_wavefront(void *context, const wm_transaction *wavefront)
{
    bank_survey *survey = context;
    if (wavefront->turn || !wavefront->lanes)
        return;
    if (wavefront->group != survey->latest.lanes)
        survey->latest = (bank_group){.lanes = wavefront->group};
    survey->latest.wavefronts++;
    for (uint32_t bank = 0; bank < WM_CELLS; bank++)
        survey->latest.banks |= (uint32_t)(wavefront->cells[bank] != 0) << bank;
    if (survey->latest.wavefronts > survey->busiest.wavefronts)
        survey->busiest = survey->latest;
}

/* ", so they crowd into 2 of the 32 banks" */
static const char *banks_used(const subject *s)
{
    bank_survey survey = {0};
    wm_list_transactions(s->request, see_wavefront, &survey);
    const bank_group group = survey.busiest;
    const uint32_t used = wm_count_bits(group.banks);
    const uint32_t count = wm_bank_count(s->request);
    const char *who =
        group.lanes == s->request->mask
            ? "they"
            : wm_doc_printf(s->doc, "the %u that are served together", wm_count_bits(group.lanes));
    if (used == 1)
        return wm_doc_printf(s->doc, ", so %s all fall in bank %u", who,
                             wm_lowest_bit(group.banks));
    if (used * 2 > count || !s->cause.is_regular)
        return wm_doc_printf(s->doc, ", and the busiest bank is needed %u times", group.wavefronts);
    return wm_doc_printf(s->doc, ", so %s crowd into %u of the %u banks", who, used, count);
}

/* Who is a stride apart. */
static const char *striders(const subject *s)
{
    const wm_lane_pattern *pattern = &s->cause.pattern;
    if (!pattern->stride && s->cause.most_alike == 1)
        return "the active lanes";
    if (!pattern->stride)
        return wm_doc_printf(s->doc, "the lanes, %u to an address,", pattern->row_lanes);
    return s->request->offsets ? "the lanes, in another order," : "the lanes";
}

static const char *stride_words(const subject *s)
{
    const char *stride = wm_doc_count(s->doc, s->cause.stride);
    return wm_doc_printf(
        s->doc, "%s are %s bytes apart but take %u each%s", striders(s), stride, s->request->width,
        is_shared(s)
            ? banks_used(s)
            : wm_doc_printf(s->doc, ", as with one member of an array of structures of %s bytes",
                            stride));
}

static const char *column_words(const subject *s)
{
    const char *ending =
        s->cause.stride <= LARGEST_STRUCTURE ? ", or through structures that large" : "";
    return wm_doc_printf(s->doc, "%s go down rows that are %s apart%s", striders(s),
                         bytes(s, s->cause.stride), is_shared(s) ? banks_used(s) : ending);
}

static const char *misaligned_words(const subject *s)
{
    const wm_cause *cause = &s->cause;
    const char *base = wm_doc_printf(s->doc, "the %s %s past a %u-byte boundary",
                                     s->request->mask & 1 ? "lanes start" : "warp's elements start",
                                     bytes(s, cause->misalignment), cause->boundary);
    if (!cause->has_odd_pitch)
        return base;
    return wm_doc_printf(s->doc, "%s%sthe rows are %s apart, which is no multiple of %u",
                         cause->misalignment ? base : "", cause->misalignment ? ", and " : "",
                         bytes(s, wm_stride_bytes(cause->pattern.row_stride)), cause->boundary);
}

static const char *rows_apart(const subject *s)
{
    const wm_lane_pattern *pattern = &s->cause.pattern;
    if (!s->cause.is_regular)
        return wm_doc_printf(s->doc, "%u separate rows", s->cause.runs);
    uint32_t rows = 0;
    WM_FOR_EACH_BIT (lane, s->request->mask)
        rows |= 1U << ((pattern->first_column + lane) / WM_MAX(pattern->row_lanes, 1));
    const int64_t pitch = pattern->row_lanes ? pattern->row_stride : pattern->stride;
    return wm_doc_printf(s->doc, "%s that start %s apart%s",
                         wm_doc_counted(s->doc, wm_count_bits(rows), "row"),
                         bytes(s, wm_stride_bytes(pitch)), is_shared(s) ? banks_used(s) : "");
}

static const char *narrow_block_words(const subject *s)
{
    return wm_doc_printf(s->doc, "the block is %s wide, so the lanes lie in %s",
                         wm_doc_counted(s->doc, s->request->block_x, "thread"), rows_apart(s));
}

static const char *rows_words(const subject *s)
{
    const uint32_t length = s->cause.pattern.row_lanes;
    if (length == s->request->block_x && length > WM_WARP_LANES)
        return narrow_block_words(s);
    if (length < WM_WARP_LANES)
        return wm_doc_printf(s->doc, "the lanes lie %u at a time in %s", length, rows_apart(s));
    const wm_lane_pattern *pattern = &s->cause.pattern;
    const uint32_t lane = length - pattern->first_column;
    const uint64_t jump =
        (uint64_t)wm_pattern_offset(pattern, lane) - (uint64_t)wm_pattern_offset(pattern, lane - 1);
    return wm_doc_printf(s->doc, "the addresses jump %sby %s at lane %u%s",
                         (int64_t)jump < 0 ? "back " : "", bytes(s, wm_stride_bytes((int64_t)jump)),
                         lane, is_shared(s) ? banks_used(s) : "");
}

static const char *divergence_words(const subject *s)
{
    return wm_doc_printf(
        s->doc,
        "only %u of the 32 lanes are active, and the others leave holes in what is "
        "moved",
        wm_count_bits(s->request->mask));
}

static const char *scatter_words(const subject *s)
{
    const bool in_runs = s->cause.runs * 2 <= s->cause.addresses;
    return wm_doc_printf(s->doc, "%u addresses lie with no pattern%s over %s%s", s->cause.addresses,
                         in_runs ? wm_doc_printf(s->doc, ", in %u runs,", s->cause.runs) : "",
                         wm_doc_bytes(s->doc, (double)s->cause.span + s->request->width),
                         is_shared(s) ? banks_used(s) : "");
}

static const char *order_words(const subject *s)
{
    if (s->request->rule == WM_RULE_SEQUENCE)
        return "this GPU joins a half-warp's accesses only if lane k takes element k";
    return wm_doc_printf(s->doc,
                         "lanes are served %u at a time, and these do not take neighbouring "
                         "elements",
                         s->request->group_lanes);
}

static const char *collision_words(const subject *s)
{
    if (s->cause.most_alike == 1)
        return "lanes update parts of the same word, and have to take turns";
    return wm_doc_printf(s->doc, "%s%u lanes update the same address, and have to take turns",
                         s->cause.addresses > 1 ? "up to " : "", s->cause.most_alike);
}

static const char *varying_index_words(const subject *s)
{
    if (s->request->space == WM_SPACE_CONSTANT)
        return wm_doc_printf(
            s->doc, "the lanes want %u addresses, and constant memory serves one at a time",
            s->cause.addresses);
    return wm_doc_printf(s->doc,
                         "the lanes use %s, and local memory puts their words side by side only at "
                         "the same offset",
                         wm_doc_counted(s->doc, s->cause.addresses, "offset"));
}

static const char *copy_words(const subject *s)
{
    return wm_doc_printf(s->doc,
                         "the copy's global and shared addresses do not line up, which adds %u to "
                         "what this half would take alone",
                         s->cause.excess[WM_CAUSE_COPY]);
}

static const char *width_words(const subject *s)
{
    if (s->request->space == WM_SPACE_LOCAL)
        return wm_doc_printf(s->doc,
                             "local memory gives each lane a whole word, of which it takes %s",
                             bytes(s, s->request->width));
    return wm_doc_printf(s->doc, "this GPU cannot serve even consecutive %u-byte elements ideally",
                         s->request->width);
}

static const char *ideal_words(const subject *s)
{
    const wm_request *request = s->request;
    const uint32_t lanes = wm_count_bits(request->mask);
    if (lanes == 1)
        return wm_doc_printf(s->doc, "only lane %u is active", wm_lowest_bit(request->mask));
    if (request->space == WM_SPACE_LOCAL && s->cause.addresses == 1)
        return "the lanes use one offset, and local memory puts their own copies side by side";
    if (s->cause.addresses == 1 && !request->in_turns)
        return wm_doc_printf(s->doc, "all %u lanes share one address", lanes);
    if (is_shared(s) && request->group_lanes < WM_WARP_LANES)
        return wm_doc_printf(s->doc,
                             "%u-byte accesses are served %u lanes at a time%s, with no conflict",
                             request->width, request->group_lanes,
                             wm_loads_in_pairs(request) ? " since these load in pairs" : "");
    if (is_shared(s))
        return s->cause.addresses < lanes
                   ? "lanes that meet in a bank want the same word, which is broadcast"
                   : "no bank is asked for two different words";
    if (s->cause.runs == 1)
        return wm_doc_printf(s->doc, "%u lanes take consecutive %u-byte elements", lanes,
                             request->width);
    if (s->cause.addresses < lanes)
        return wm_doc_printf(s->doc,
                             "%u lanes share %u addresses, and take no more than they would side "
                             "by side",
                             lanes, s->cause.addresses);
    return wm_doc_printf(s->doc, "the lanes lie in %u runs, which take no more than one run would",
                         s->cause.runs);
}

static const struct {
    const char *label;
    const char *(*words)(const subject *s);
} causes[WM_CAUSE_COUNT] = {
    [WM_CAUSE_IDEAL] = {"ideal", ideal_words},
    [WM_CAUSE_STRIDE] = {"a stride", stride_words},
    [WM_CAUSE_COLUMN] = {"a column walk", column_words},
    [WM_CAUSE_MISALIGNED] = {"a misaligned base", misaligned_words},
    [WM_CAUSE_NARROW_BLOCK] = {"a block narrower than a warp", narrow_block_words},
    [WM_CAUSE_ROWS] = {"a split into rows", rows_words},
    [WM_CAUSE_DIVERGENCE] = {"divergence", divergence_words},
    [WM_CAUSE_SCATTER] = {"scatter", scatter_words},
    [WM_CAUSE_ORDER] = {"the lanes' order", order_words},
    [WM_CAUSE_COLLISION] = {"colliding atomics", collision_words},
    [WM_CAUSE_VARYING_INDEX] = {"an index that varies by lane", varying_index_words},
    [WM_CAUSE_COPY] = {"a skewed copy", copy_words},
    [WM_CAUSE_WIDTH] = {"the element's size", width_words}};

/* The main one first. Returns how many. */
static size_t list_kinds(const wm_cause *cause, wm_cause_kind *kinds)
{
    size_t count = 0;
    kinds[count++] = cause->kind;
    for (wm_cause_kind kind = 0; kind < WM_CAUSE_COUNT; kind++)
        if (cause->excess[kind] && kind != cause->kind)
            kinds[count++] = kind;
    return count;
}

const char *wm_cause_label(wm_document *doc, const wm_cause *cause)
{
    wm_cause_kind kinds[WM_CAUSE_COUNT];
    const size_t count = list_kinds(cause, kinds);
    wm_buffer text = {0};
    for (size_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "%s%s",
                         !i              ? ""
                         : i + 1 < count ? ", "
                                         : " and ",
                         causes[kinds[i]].label);
    return wm_doc_take(doc, &text);
}

const char *wm_cause_sentence(wm_document *doc, const wm_request *request)
{
    const subject s = {doc, request, wm_request_cause(request)};
    wm_cause_kind kinds[WM_CAUSE_COUNT];
    const size_t count = list_kinds(&s.cause, kinds);
    wm_buffer text = {0};
    wm_buffer_printf(&text, "%s %s: ",
                     s.cause.kind == WM_CAUSE_IDEAL ? "The request is"
                     : count == 1                   ? "The cause is"
                                                    : "The causes are",
                     wm_cause_label(doc, &s.cause));
    for (size_t i = 0; i < count; i++)
        wm_buffer_printf(&text, "%s%s",
                         !i              ? ""
                         : i + 1 < count ? "; "
                                         : "; and ",
                         causes[kinds[i]].words(&s));
    wm_buffer_text(&text, ".");
    return wm_doc_take(doc, &text);
}
