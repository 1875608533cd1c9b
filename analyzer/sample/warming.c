#include "analyzer/sample/warming.h"

#include <stdlib.h>

#include "analyzer/replay/census.h"
#include "analyzer/replay/requests.h"

enum { RECENT_BITS = 10, BATCH_PACKETS = 512, LOOKS_PER_WAVE = 4 };
enum { EVEN_WORDS = 0x55555555 };
/* From here on nearly every new line displaces another. */
#define FULL 0.96

/* What one partition's SMs have lately asked of a line. It goes to L2 as one packet of each kind,
 * when another line needs its place. */
typedef struct {
    uint64_t key;    /* twice the line, plus the partition */
    uint32_t words;  /* written */
    uint8_t loaded;  /* sectors */
    uint8_t updated; /* sectors, by atomics */
    uint8_t hint;
    bool is_copied; /* some store filled a sector, which leaves a copy in the SM's partition */
} recent_line;

typedef struct {
    wm_block_probe *probe;
    const wm_l2 *l2;
    wm_warming *warming;
    wm_l2_work work;
    uint32_t partition;
    uint64_t first_slot; /* among the GPU's warp slots, of the block at hand */
    recent_line recent[1 << RECENT_BITS];
    wm_packet packets[BATCH_PACKETS];
    uint32_t packet_count;
} warmer;

static void serve(warmer *w)
{
    wm_l2_serve(w->l2, &w->work, 0, 0, w->packets, w->packet_count);
    w->packet_count = 0;
}

/* It is late, so that a read does not ride along with an earlier one. */
static void send(warmer *w, const recent_line *use, wm_packet_op op, uint32_t sectors,
                 uint32_t words)
{
    const uint64_t line = use->key / 2;
    if (!sectors)
        return;
    w->packets[w->packet_count++] = (wm_packet){
        .from = {.time = INT32_MAX, .op = (uint8_t)op, .hint = use->hint, .gpc = use->key % 2},
        .line = line,
        .words = words,
        .pair = (uint16_t)wm_l2_pair_of(w->l2->pair_count, line),
        .sectors = (uint8_t)sectors};
    if (w->packet_count == BATCH_PACKETS)
        serve(w);
}

static void send_store(warmer *w, const recent_line *use, uint32_t words)
{
    send(w, use, WM_PACKET_WRITE, wm_sectors_touched(words), words);
}

static void retire(warmer *w, const recent_line *use)
{
    send(w, use, WM_PACKET_READ, use->loaded, 0);
    send(w, use, WM_PACKET_ATOMIC, use->updated, 0);
    if (!use->words)
        return;
    /* Two halves of each sector leave no copy, as the narrow stores themselves did not. */
    const uint32_t half = !use->is_copied && wm_sectors_filled(use->words) ? EVEN_WORDS : 0;
    send_store(w, use, use->words & half);
    send_store(w, use, use->words & ~half);
}

static WM_ALWAYS_INLINE recent_line *recall(warmer *w, uint64_t line, uint8_t hint)
{
    const uint64_t key = 2 * line + w->partition;
    recent_line *use = &w->recent[key * WM_GOLDEN >> (64 - RECENT_BITS)];
    if (use->key != key) {
        retire(w, use);
        *use = (recent_line){.key = key, .hint = hint};
    }
    return use;
}

static void touch(warmer *w, const wm_site *site, const wm_cost *cost, uint64_t first_line)
{
    const wm_line_use *end = cost->lines + cost->line_count;
    w->warming->loaded += site->op == WM_OP_STORE ? 0 : cost->sectors;
    w->warming->stored += site->op == WM_OP_LOAD ? 0 : cost->sectors;
    for (const wm_line_use *line = cost->lines; line < end; line++) {
        recent_line *use = recall(w, first_line + line->line, site->hint);
        if (site->op == WM_OP_STORE) {
            use->words |= line->words;
            use->is_copied |= wm_sectors_filled(line->words) != 0;
        } else if (site->op == WM_OP_ATOMIC) {
            use->updated |= (uint8_t)line->sectors;
        } else {
            use->loaded |=
                (uint8_t)(line->sectors & ~(use->words ? wm_sectors_filled(use->words) : 0));
        }
    }
}

static wm_status touch_events(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    (void)block, (void)err;
    warmer *w = context;
    const wm_site *sites = w->probe->kernel->launch.sites.items;
    const uint64_t local = WM_FIRST_LOCAL_LINE + (w->first_slot + warp) * WM_LOCAL_LINES_PER_WARP;
    for (const wm_event *event = events; event < events + count; event++) {
        if (!event->shape)
            continue;
        const wm_site *site = &sites[event->site];
        if (site->space != WM_SPACE_SHARED && site->space != WM_SPACE_CONSTANT)
            touch(w, site, wm_cost_table_find(&w->probe->costs, site, event),
                  site->space == WM_SPACE_LOCAL ? local + event->address / WM_WORD_BYTES
                                                : event->address / WM_LINE_BYTES);
    }
    return WM_OK;
}

/* Once the first wave is over, which SM has room next is a matter of chance. */
static wm_status touch_block(warmer *w, uint64_t number, wm_error *err)
{
    const wm_block_probe *probe = w->probe;
    const uint64_t place = (wm_hash_add(number * WM_GOLDEN, 0) >> 32) * probe->wave >> 32;
    const uint64_t sm = place % probe->gpu->sms;
    w->partition = (uint32_t)sm / 2 & w->l2->far_mask;
    w->first_slot = sm * WM_SM_WARPS + place / probe->gpu->sms * probe->launch->needs.warps;
    return wm_block_walk(probe->kernel, probe->reader, number, touch_events, w, err);
}

static wm_status touch_blocks(warmer *w, wm_error *err)
{
    wm_warming *warming = w->warming;
    const wm_kernel *kernel = w->probe->kernel;
    const uint64_t step = wm_divide_up(w->probe->wave, LOOKS_PER_WAVE);
    uint64_t number = kernel->next_block(kernel, warming->first);
    for (uint64_t reached = warming->first; reached < warming->end;) {
        reached = WM_MIN(reached + step, warming->end);
        for (; number < reached; number = kernel->next_block(kernel, number + 1))
            WM_TRY(touch_block(w, number, err));
        warming->is_full = wm_l2_fullness(w->l2) >= FULL;
        if (warming->is_full && warming->stops_when_full)
            warming->end = reached;
    }
    return WM_OK;
}

wm_status wm_warm_l2(wm_block_probe *probe, wm_device *device, wm_warming *warming, wm_error *err)
{
    warmer *w = calloc(1, sizeof *w);
    if (!w)
        return wm_fail_memory(err);
    w->probe = probe;
    w->warming = warming;
    w->l2 = wm_device_l2(device);
    const wm_status status = touch_blocks(w, err);
    for (size_t i = 0; i < WM_ARRAY_LEN(w->recent); i++)
        retire(w, &w->recent[i]);
    serve(w);
    warming->dram_read_sectors = w->work.dram_read_sectors;
    warming->dram_write_sectors = w->work.dram_write_sectors;
    free(w);
    return status;
}
