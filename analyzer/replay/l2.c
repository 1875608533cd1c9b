#include "analyzer/replay/slice.h"

enum { DIRTY = WM_ALL_SECTORS << WM_DIRTY_SHIFT };

/* The tags are larger than the host's own caches. */
enum { PREFETCH_AHEAD = 12, PLACES = 16, USUAL_WAYS = 8 };

/* A write is held up once DRAM is this far behind with what it displaces. */
enum { WRITE_QUEUE_CYCLES = 1024 };

/* In tenths of a flit's time. On an H100 a round of an atomic takes about 1.5 cycles, but the next
 * sum of floats on the same line comes only after 3.5. */
enum { ROUND_TENTHS = 11, REAL_ROUND_TENTHS = 27 };
/* An atomic on one word has its operand in its header. */
enum { ONE_WORD_TENTHS = 14 };

/* Where a line may be. It is worked out once, some packets ahead, when its tags are prefetched. */
typedef struct {
    uint32_t hash, first_set, home;
} place;

/* One packet at its pair of slices. Times are cycles. */
typedef struct {
    const wm_l2 *l2;
    uint32_t ways;
    wm_packet *packet;
    wm_slice_pair *pair;
    wm_l2_work *work;
    uint64_t clock;
    uint32_t hash, first_set, tag;
    uint32_t near, home;
} visit;

static WM_ALWAYS_INLINE uint32_t first_set_of(const wm_l2 *l2, uint64_t line)
{
    const uint64_t hash = wm_l2_hash(line);
    const uint64_t chunk = hash * l2->pair_count * l2->chunks_per_pair >> 32;
    return (uint32_t)(chunk * WM_L2_CHUNK_LINES + (line + (hash >> 4)) % WM_L2_CHUNK_LINES)
           << l2->far_mask;
}

static WM_ALWAYS_INLINE uint32_t home_of(const wm_l2 *l2, uint64_t line)
{
    return (uint32_t)__builtin_parityll(line / WM_L2_PAGE_LINES & UINT64_C(0x5d3a6f2c9b45e4d3)) &
           l2->far_mask;
}

static inline uint32_t partly_written(uint32_t state)
{
    return state >> WM_DIRTY_SHIFT & ~state & WM_ALL_SECTORS;
}

static WM_ALWAYS_INLINE uint64_t read_dram(const visit *v, uint64_t time, uint32_t sectors)
{
    const wm_dram *dram = &v->l2->dram;
    wm_channel *channel = &v->pair->slices[v->home].channel;
    const uint64_t ticks = wm_dram_read_ticks(dram, channel, v->hash, sectors);
    v->work->dram_read_sectors += wm_count_sectors(sectors);
    v->work->dram_ticks += ticks;
    return wm_dram_book(dram, channel, v->clock, WM_MAX(time, channel->reads_from), ticks);
}

/* Those that are only `partly` written are read first. */
static uint64_t write_dram(const visit *v, uint32_t side, uint64_t time, uint32_t sectors,
                           uint32_t partly)
{
    const wm_dram *dram = &v->l2->dram;
    wm_channel *channel = &v->pair->slices[side].channel;
    const uint64_t ticks = dram->ticks[sectors] + dram->ticks[partly];
    const uint64_t start = wm_dram_book(dram, channel, v->clock, v->clock, ticks);
    v->work->dram_read_sectors += wm_count_sectors(partly);
    v->work->dram_write_sectors += wm_count_sectors(sectors);
    v->work->dram_ticks += ticks;
    channel->reads_from = start + dram->turn_cycles;
    return WM_MAX(start, time);
}

/* Returns when whatever displaced the line can go on. */
static uint64_t write_back(const visit *v, uint32_t side, uint64_t time, uint32_t state)
{
    const uint64_t start =
        write_dram(v, side, time, (state & DIRTY) >> WM_DIRTY_SHIFT, partly_written(state));
    return WM_MAX(time + WRITE_QUEUE_CYCLES, start) - WRITE_QUEUE_CYCLES;
}

static WM_ALWAYS_INLINE wm_claim claim_line(const visit *v, uint32_t side, uint64_t *time)
{
    uint32_t *set = wm_cache_set(&v->l2->cache, v->ways, v->first_set + side);
    const wm_replacement policy = (wm_replacement)v->l2->gpu->l2_replacement;
    const bool leave_first = v->packet->from.hint == WM_HINT_EVICT_FIRST;
    wm_claim claim =
        policy == WM_REPLACE_LRU && !leave_first
            ? wm_cache_claim(set, v->ways, v->tag)
            : wm_cache_claim_by(set, v->ways, v->tag, policy, leave_first, &v->pair->dice);
    const uint32_t evicted = claim.fresh ? claim.state : 0;
    if (evicted & DIRTY)
        *time = write_back(v, side, *time, evicted);
    claim.state ^= evicted;
    return claim;
}

static WM_ALWAYS_INLINE void show(const visit *v, uint32_t side, uint32_t sectors, uint32_t missed,
                                  bool is_load)
{
    if (WM_UNLIKELY(v->work->watcher != NULL))
        v->work->watcher->see(v->work->watcher, side, v->packet->line, sectors, missed, is_load);
}

static WM_ALWAYS_INLINE wm_fill *fill_of(const visit *v, uint32_t side)
{
    return &v->pair->slices[side].fills[v->tag * UINT32_C(0x2c9277b5) >> (32 - WM_FILL_BITS)];
}

/* A line that is still on its way counts as a hit, but its reader waits for it. */
static WM_ALWAYS_INLINE uint64_t after_fill(const visit *v, uint32_t side, uint64_t time)
{
    const wm_fill fill = *fill_of(v, side);
    const int32_t wait = (int32_t)(fill.due - (uint32_t)time);
    return time + (fill.tag == v->tag && wait > 0 ? (uint32_t)wait : 0);
}

static WM_ALWAYS_INLINE uint64_t note_fill(const visit *v, uint32_t side, uint64_t due)
{
    *fill_of(v, side) = (wm_fill){v->tag, (uint32_t)due};
    return due;
}

static WM_ALWAYS_INLINE uint64_t from_dram(const visit *v, uint64_t time, uint32_t sectors)
{
    const wm_gpu *gpu = v->l2->gpu;
    return read_dram(v, time, sectors) + gpu->dram_cycles -
           WM_MIN(gpu->dram_cycles, gpu->l2_cycles);
}

/* Makes the sectors valid in the line's home, and returns when they are. */
static WM_ALWAYS_INLINE uint64_t fetch(const visit *v, uint64_t time, uint32_t sectors,
                                       uint32_t *state)
{
    const uint32_t missing = v->l2->dram.fetched[sectors & ~*state] & ~*state;
    *state |= missing;
    return missing ? note_fill(v, v->home, from_dram(v, time, missing))
                   : after_fill(v, v->home, time);
}

/* Returns when the sectors are at the SM's own slice. */
static WM_ALWAYS_INLINE uint64_t look_up(const visit *v, uint64_t time)
{
    const uint32_t sectors = v->packet->sectors;
    wm_claim near = claim_line(v, v->near, &time);
    const uint32_t missed = sectors & ~near.state;
    v->packet->hits = (uint8_t)wm_count_sectors(sectors ^ missed);
    show(v, v->near, sectors, missed, true);
    if (!missed) {
        time = after_fill(v, v->near, time);
    } else if (v->near == v->home) {
        time = fetch(v, time, missed, &near.state);
    } else {
        const uint32_t brought = v->l2->dram.fetched[missed];
        wm_claim home = claim_line(v, v->home, &time);
        show(v, v->home, brought, 0, false);
        time =
            note_fill(v, v->near, fetch(v, time, brought, &home.state) + v->l2->gpu->l2_far_cycles);
        wm_cache_keep(home, home.state);
        near.state |= brought;
    }
    wm_cache_keep(near, near.state);
    return time;
}

static WM_ALWAYS_INLINE uint64_t enter(const visit *v, uint64_t time, uint64_t ticks)
{
    v->work->slice_ticks += ticks;
    return wm_book(&v->pair->slices[v->near].port_free, v->clock, time, ticks);
}

static WM_ALWAYS_INLINE uint64_t serve_read(const visit *v, uint64_t time)
{
    const wm_gpu *gpu = v->l2->gpu;
    wm_packet *packet = v->packet;
    const uint64_t hash = wm_merger_hash(packet);
    wm_open_read *open = wm_merger_place(&v->pair->slices[v->near].merger, hash);
    const uint32_t key = hash >> 32 & 0xfffff;
    if (open->key == key && open->seats && packet->sectors == open->sectors) {
        const int32_t left = (int32_t)(open->served - (uint32_t)time);
        if (left > -(int32_t)gpu->l2_merge_cycles) {
            open->seats--;
            packet->sectors = packet->hits = 0;
            return time + (uint64_t)(int64_t)left;
        }
    }
    time = look_up(v, enter(v, time, v->l2->read_ticks[packet->sectors]));
    *open = (wm_open_read){(uint32_t)time, key & 0xfffff, packet->sectors & 0xfU,
                           (uint8_t)(gpu->l2_merged_reads - 1)};
    return time;
}

/* Only so many lines may wait to be written back: the newcomer cleans the one that it pushes off.
 */
static WM_ALWAYS_INLINE uint64_t enlist(const visit *v, wm_write_ring *ring, uint32_t way,
                                        bool if_partial, uint64_t time)
{
    const uint32_t oldest = ring->ways[ring->next];
    const uint32_t number = (v->first_set + v->home) * v->ways + way + 1;
    ring->ways[ring->next] = number;
    ring->next = ring->next + 1 == ring->size ? 0 : ring->next + 1;
    const uint32_t soon = ring->ways[ring->next];
    if (soon)
        __builtin_prefetch(wm_cache_set(&v->l2->cache, v->ways, (soon - 1) / v->ways));
    if (!oldest || oldest == number)
        return time;
    const uint32_t set = (oldest - 1) / v->ways;
    uint32_t *state = wm_cache_set(&v->l2->cache, v->ways, set) + wm_padded_ways(v->ways) +
                      (oldest - 1) % v->ways;
    if (!(if_partial ? partly_written(*state) : *state & DIRTY))
        return time;
    time = write_back(v, set & v->l2->far_mask, time, *state);
    *state = (*state | partly_written(*state)) & ~(uint32_t)DIRTY;
    return time;
}

static WM_ALWAYS_INLINE uint64_t keep_written(const visit *v, wm_claim home, uint32_t state,
                                              uint64_t time)
{
    wm_cache_keep(home, state);
    if (!(home.state & DIRTY))
        time = enlist(v, &v->pair->dirty, home.way, false, time);
    if (partly_written(state) && !partly_written(home.state))
        time = enlist(v, &v->pair->partial, home.way, true, time);
    return time;
}

static WM_ALWAYS_INLINE uint64_t serve_write(const visit *v, uint64_t time)
{
    const wm_packet *packet = v->packet;
    time = enter(v, time,
                 (uint64_t)v->l2->half_flit_ticks *
                     wm_write_half_flits(packet->sectors, packet->words));
    const uint32_t whole = wm_sectors_filled(packet->words);
    if (whole && v->near != v->home) {
        const wm_claim copy = claim_line(v, v->near, &time);
        show(v, v->near, whole, 0, false);
        wm_cache_keep(copy, copy.state | whole);
    }
    const wm_claim home = claim_line(v, v->home, &time);
    uint32_t *written = &v->l2->written[(size_t)(v->first_set + v->home) * v->ways + home.way];
    const uint32_t words = packet->words | (partly_written(home.state) ? *written : 0);
    const uint32_t state =
        home.state | (uint32_t)packet->sectors << WM_DIRTY_SHIFT | wm_sectors_filled(words);
    if (partly_written(state))
        *written = words;
    show(v, v->home, state & packet->sectors, 0, false);
    return keep_written(v, home, state, time);
}

/* Atomics are done in the line's home, one after another, whichever blocks they come from. */
static uint64_t serve_atomic(const visit *v, uint64_t time)
{
    const wm_packet *packet = v->packet;
    const uint64_t flit_ticks = 2 * (uint64_t)v->l2->half_flit_ticks;
    const uint64_t rounds = WM_MAX(packet->words, 1);
    const uint32_t sectors = wm_count_sectors(packet->sectors);
    wm_slice *slice = &v->pair->slices[v->home];
    const bool chained = packet->from.op == WM_PACKET_REAL_ATOMIC &&
                         (rounds > 1 || slice->last_atomic_line == packet->line);
    const uint64_t ticks =
        rounds * flit_ticks * WM_MAX(10 * sectors, chained ? REAL_ROUND_TENTHS : ROUND_TENTHS) / 10;
    slice->last_atomic_line = packet->line;
    slice->atomic_ticks += ticks;
    v->work->atomic_ticks += ticks;
    time = enter(v, time,
                 packet->words ? flit_ticks * (rounds * sectors + 1)
                               : flit_ticks * ONE_WORD_TENTHS / 10);
    const wm_claim home = claim_line(v, v->home, &time);
    uint32_t state = home.state | (uint32_t)packet->sectors << WM_DIRTY_SHIFT;
    show(v, v->home, v->l2->dram.fetched[packet->sectors], 0, false);
    time = fetch(v, time, packet->sectors, &state);
    time = keep_written(v, home, state, time);
    time = wm_book(&slice->atomics_free, v->clock, time, ticks) + ticks / WM_TICKS_PER_CYCLE;
    return time + (v->near == v->home ? 0 : v->l2->gpu->l2_far_cycles);
}

static uint64_t serve_uncached(const visit *v, uint64_t time)
{
    const wm_packet *packet = v->packet;
    if (packet->from.op == WM_PACKET_WRITE)
        return write_dram(v, v->home, time, packet->sectors, 0);
    for (uint32_t round = 0; packet->from.op != WM_PACKET_READ && round < WM_MAX(packet->words, 1);
         round++)
        write_dram(v, v->home, time, packet->sectors, round ? packet->sectors : 0);
    return from_dram(v, time, v->l2->dram.fetched[packet->sectors]);
}

static WM_ALWAYS_INLINE place look_ahead(const wm_l2 *l2, uint32_t ways, const wm_packet *packet)
{
    const place at = {(uint32_t)wm_l2_hash(packet->line), first_set_of(l2, packet->line),
                      home_of(l2, packet->line)};
    if (!ways)
        return at;
    const uint32_t first_set = at.first_set, home = first_set + at.home;
    const uint32_t near = packet->from.gpc & l2->far_mask;
    __builtin_prefetch(wm_cache_set(&l2->cache, ways, first_set + near));
    __builtin_prefetch(wm_cache_set(&l2->cache, ways, home));
    if (packet->from.op == WM_PACKET_READ)
        __builtin_prefetch(
            wm_merger_place(&l2->pairs[packet->pair].slices[near].merger, wm_merger_hash(packet)));
    else if (packet->words != UINT32_MAX)
        __builtin_prefetch(&l2->written[(size_t)home * ways]);
    return at;
}

static WM_ALWAYS_INLINE void serve_all(const wm_l2 *l2, uint32_t ways, wm_l2_work *work,
                                       uint64_t epoch_start, uint64_t clock, wm_packet *packets,
                                       size_t count)
{
    place places[PLACES];
    for (size_t i = 0; i < WM_MIN(count, PREFETCH_AHEAD); i++)
        places[i] = look_ahead(l2, ways, &packets[i]);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count)
            places[(i + PREFETCH_AHEAD) % PLACES] =
                look_ahead(l2, ways, &packets[i + PREFETCH_AHEAD]);
        const place *at = &places[i % PLACES];
        wm_packet *packet = &packets[i];
        const visit v = {l2,
                         ways,
                         packet,
                         &l2->pairs[packet->pair],
                         &work[packet->from.launch],
                         clock,
                         at->hash,
                         at->first_set,
                         wm_cache_tag_of(packet->line),
                         packet->from.gpc & l2->far_mask,
                         at->home};
        uint64_t time = epoch_start + packet->from.time;
        if (!ways)
            time = serve_uncached(&v, time);
        else if (packet->from.op == WM_PACKET_READ)
            time = serve_read(&v, time);
        else if (packet->from.op == WM_PACKET_WRITE)
            time = serve_write(&v, time);
        else
            time = serve_atomic(&v, time);
        v.work->done = WM_MAX(v.work->done, time);
        packet->from.time = (uint32_t)WM_MIN(WM_MAX(time, epoch_start) - epoch_start, INT32_MAX);
    }
}

static void log_sets(const wm_l2 *l2, const wm_packet *packets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wm_slice_pair *pair = &l2->pairs[packets[i].pair];
        if (pair->logged == WM_LOGGED_PACKETS)
            return;
        pair->log[pair->logged++] = first_set_of(l2, packets[i].line);
    }
}

void wm_l2_serve(const wm_l2 *l2, wm_l2_work *work, uint64_t epoch_start, uint64_t clock,
                 wm_packet *packets, size_t count)
{
    log_sets(l2, packets, count);
    if (l2->cache.ways == USUAL_WAYS)
        serve_all(l2, USUAL_WAYS, work, epoch_start, clock, packets, count);
    else
        serve_all(l2, l2->cache.ways, work, epoch_start, clock, packets, count);
}
