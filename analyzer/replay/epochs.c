/* Time advances in epochs. In each, blocks are handed to the SMs with room, every SM runs on what
 * L2 has answered so far, and then L2 answers. Threads share out the SMs and then the slices of L2;
 * one thread does just the same, so the results are the same. */
#include "analyzer/replay/state.h"

/* An SM's port stalls once L2 is this far behind with one of its writes. */
enum { CROSSBAR_QUEUE_CYCLES = 1024 };

enum { TOLD_BLOCKS = 1024 };

/* A launch is over when its last write is in L2. The next of its stream has then to be launched. */
static void end_launch(wm_replay_state *r, uint32_t launch)
{
    uint64_t end = r->dispatcher.at[launch].last_end;
    for (uint32_t member = 0; member < r->worker_count; member++)
        for (uint32_t part = launch; part < wm_parts_end(r, launch); part++)
            end = WM_MAX(end, r->workers[member]->l2_work[part].done);
    r->ends[launch] = end;
    for (uint32_t next = launch + 1; next < r->dispatcher.launch_count; next++)
        if (r->launches[next].kernel->launch.stream == r->launches[launch].kernel->launch.stream) {
            wm_dispatcher_make_ready(&r->dispatcher, next,
                                     end + wm_cycles_of_ns(r->gpu, r->gpu->launch_ns));
            return;
        }
}

/* A block takes longer to start than an epoch lasts, so the dispatcher can work an epoch behind. */
static void hand_out_blocks(wm_replay_state *r)
{
    wm_dispatcher *dispatcher = &r->dispatcher;
    uint32_t at = 0;
    for (wm_block_order order; wm_dispatcher_next(dispatcher, r->epoch_start, &at, &order);) {
        wm_sm *sm = &r->sms[at];
        sm->orders[sm->order_count++] = order;
        sm->wake = 0;
    }
    while (dispatcher->ended) {
        const uint32_t launch = wm_lowest_bit(dispatcher->ended);
        dispatcher->ended &= dispatcher->ended - 1;
        end_launch(r, launch);
    }
}

static void take_answers(wm_replay_state *r, const wm_sm_context *context, wm_packet_queue *queue)
{
    const uint64_t epoch_start = context->l1.epoch_start;
    const uint32_t trip =
        r->l2->cache.sets ? r->gpu->l2_cycles : WM_MIN(r->gpu->l2_cycles, r->gpu->dram_cycles);
    for (size_t i = 0; i < queue->count; i++) {
        const wm_packet *answer = &queue->items[i];
        wm_l1 *l1 = &r->sms[answer->from.sm].l1;
        const uint64_t time = epoch_start + answer->from.time;
        if (answer->from.op != WM_PACKET_WRITE)
            wm_tickets_answer(&l1->tickets, answer->from.ticket, time + trip);
        if (answer->from.op == WM_PACKET_READ) {
            wm_site_counts *counts =
                &context->launches[answer->from.launch].counts[answer->from.site];
            counts->l2_read_sectors += wm_count_sectors(answer->sectors);
            counts->l2_read_hits += answer->hits;
        } else if (answer->from.time > WM_EPOCH_CYCLES + CROSSBAR_QUEUE_CYCLES) {
            l1->port_free = WM_MAX(l1->port_free, 2 * (time - CROSSBAR_QUEUE_CYCLES));
        }
    }
    queue->count = 0;
}

static void run_sms(void *state, uint32_t member)
{
    wm_replay_state *r = state;
    wm_worker *w = r->workers[member];
    for (uint32_t server = 0; server < r->worker_count; server++)
        for (uint32_t phase = 0; phase < WM_EPOCH_PHASES; phase++)
            take_answers(r, &w->context, &w->context.l1.crossbar.queues[phase][server]);
    w->context.l1.epoch_start = r->epoch_start;
    wm_sm **awake = r->awake + w->first_sm;
    uint32_t count = 0;
    for (wm_sm *sm = &r->sms[w->first_sm]; sm < &r->sms[w->end_sm]; sm++)
        if (sm->wake < r->epoch_start + WM_EPOCH_CYCLES)
            awake[count++] = sm;
    for (uint32_t i = 0; i < count + 2 && w->status == WM_OK; i++) {
        if (i < count)
            wm_sm_wake(awake[i], r->epoch_start);
        if (i >= 1 && i <= count)
            wm_sm_look_ahead(awake[i - 1], &w->context);
        if (i >= 2)
            w->status = wm_sm_run_epoch(awake[i - 2], &w->context);
    }
}

/* Workers own rising runs of SMs, so this is (time, SM) order. */
static void run_l2(void *state, uint32_t member)
{
    wm_replay_state *r = state;
    for (uint32_t phase = 0; phase < WM_EPOCH_PHASES; phase++)
        for (uint32_t sender = 0; sender < r->worker_count; sender++) {
            wm_packet_queue *queue = &r->workers[sender]->context.l1.crossbar.queues[phase][member];
            if (queue->count)
                wm_l2_serve(r->l2, r->workers[member]->l2_work, r->epoch_start,
                            r->epoch_start + (uint64_t)phase * WM_PHASE_CYCLES, queue->items,
                            queue->count);
        }
}

static void run_all(wm_replay_state *r, wm_team_job *job, bool together)
{
    if (together && r->worker_count > 1) {
        wm_team_run(r->team, job, r);
        return;
    }
    for (uint32_t member = 0; member < r->worker_count; member++)
        job(r, member);
}

/* The soonest that an SM or the dispatcher has something to do, and how many SMs have now. */
static uint64_t survey(const wm_replay_state *r, uint32_t *busy)
{
    uint64_t soonest =
        r->dispatcher.soonest == WM_NEVER ? WM_NEVER : r->dispatcher.soonest + WM_EPOCH_CYCLES;
    *busy = 0;
    for (uint32_t at = 0; at < r->sm_count; at++) {
        soonest = WM_MIN(soonest, r->sms[at].wake);
        *busy += r->sms[at].wake == 0;
    }
    return soonest;
}

static void tell_pace(wm_replay_state *r)
{
    const wm_replay_launch *launch = r->launches;
    const uint64_t ended = r->dispatcher.at->started - r->dispatcher.at->running;
    if (!launch->pace.tell || ended < r->told_blocks + TOLD_BLOCKS)
        return;
    r->told_blocks = ended;
    launch->pace.tell(launch->pace.context,
                      (double)ended / (double)wm_dim3_volume(launch->kernel->launch.grid),
                      launch->could_be_sampled);
}

static void start_streams(wm_replay_state *r)
{
    for (uint32_t launch = 0; launch < r->dispatcher.launch_count; launch++) {
        uint32_t first = 0;
        while (r->launches[first].kernel->launch.stream !=
               r->launches[launch].kernel->launch.stream)
            first++;
        if (first == launch)
            wm_dispatcher_make_ready(&r->dispatcher, launch, 0);
    }
}

/* An SM that ran wakes in the next epoch too, so the last epoch takes the last answers in. */
wm_status wm_run_epochs(wm_replay_state *r, wm_error *err)
{
    start_streams(r);
    uint32_t busy = 0;
    for (uint64_t soonest = 0; soonest != WM_NEVER; soonest = survey(r, &busy)) {
        r->epoch_start = WM_MAX(r->epoch_start, soonest / WM_EPOCH_CYCLES * WM_EPOCH_CYCLES);
        hand_out_blocks(r);
        tell_pace(r);
        run_all(r, run_sms, busy >= WM_SMS_WORTH_A_THREAD);
        for (uint32_t i = 0; i < r->worker_count; i++) {
            wm_sm_context *context = &r->workers[i]->context;
            if (r->workers[i]->status != WM_OK) {
                *err = context->error;
                return err->status;
            }
            while (context->end_count)
                wm_dispatcher_take_end(&r->dispatcher, context->ends[--context->end_count]);
        }
        run_all(r, run_l2, busy >= WM_SMS_WORTH_A_THREAD);
        r->epoch_start += WM_EPOCH_CYCLES;
    }
    return WM_OK;
}
