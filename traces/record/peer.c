#include "traces/record/peer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/mangled.h"
#include "traces/record/accesses.h"

enum { LONGEST_READ = 1 << 20 };

typedef struct {
    uint64_t id;
    bool in_graph;
    wm_recorded_launch *launch;
    UT_hash_handle hh;
} open_launch;

struct wm_peer {
    int socket;
    wm_harvest *harvest;
    wm_stream_header header;
    WM_VECTOR(char) body; /* with room for a NUL */
    size_t received;      /* of the header and the body together */
    wm_allocations allocations;
    WM_VECTOR(wm_cubin_lines *) modules;
    open_launch *launches;
    size_t graph_launches; /* among them */
};

wm_peer *wm_peer_new(int socket, wm_harvest *harvest, wm_error *err)
{
    wm_peer *peer = malloc(sizeof *peer);
    if (peer) {
        *peer = (wm_peer){.socket = socket, .harvest = harvest};
    } else {
        close(socket);
        (void)wm_fail_memory(err);
    }
    return peer;
}

static wm_status take_struct(wm_span *body, void *taken, size_t size, wm_error *err)
{
    if (body->length < size)
        return wm_fail(err, WM_ERR_INPUT, "a message is too short");
    memcpy(taken, body->start, size);
    *body = wm_span_after(*body, size);
    return WM_OK;
}

static wm_status on_question(wm_peer *peer, wm_span body, wm_error *err)
{
    (void)err;
    const uint8_t answer = wm_harvest_wants(peer->harvest, body.start);
    /* If the process has died meanwhile, the next read says so. */
    send(peer->socket, &answer, sizeof answer, MSG_NOSIGNAL | MSG_DONTWAIT);
    return WM_OK;
}

static wm_status on_module(wm_peer *peer, wm_span body, wm_error *err)
{
    wm_cubin_lines *lines = calloc(1, sizeof *lines);
    if (lines && WM_PUSH(peer->modules, lines))
        return wm_cubin_read_lines(body, lines, err);
    free(lines);
    return wm_fail_memory(err);
}

static open_launch *find_launch(const wm_peer *peer, uint64_t id)
{
    open_launch *found = NULL;
    HASH_FIND(hh, peer->launches, &id, sizeof id, found);
    return found;
}

static wm_recorded_launch *take_launch(wm_peer *peer, open_launch *found)
{
    wm_recorded_launch *launch = found->launch;
    peer->graph_launches -= found->in_graph;
    HASH_DEL(peer->launches, found);
    free(found);
    return launch;
}

static wm_status on_launch(wm_peer *peer, wm_span body, wm_error *err)
{
    wm_stream_launch told;
    WM_TRY(take_struct(&body, &told, sizeof told, err));
    if (find_launch(peer, told.id) || told.module > peer->modules.count)
        return wm_fail(err, WM_ERR_INPUT, "a launch has a wrong id or module");
    const wm_cubin_lines *lines = told.module ? peer->modules.items[told.module - 1] : NULL;
    wm_recorded_launch *launch =
        wm_recorded_launch_new(&told, body, lines, &peer->allocations, err);
    if (!launch)
        return err->status;
    open_launch *opened = malloc(sizeof *opened);
    if (opened) {
        *opened = (open_launch){.id = told.id, .in_graph = told.in_graph, .launch = launch};
        HASH_ADD(hh, peer->launches, id, sizeof opened->id, opened);
    }
    if (opened && WM_HASH_ADDED(opened)) {
        peer->graph_launches += opened->in_graph;
        return WM_OK;
    }
    free(opened);
    wm_recorded_launch_free(launch);
    return wm_fail_memory(err);
}

static wm_status on_accesses(wm_peer *peer, wm_span body, wm_error *err)
{
    const open_launch *found = NULL;
    bool has_strays = false;
    while (body.length) {
        wm_stream_access access;
        uint64_t list[WM_WARP_LANES];
        WM_TRY(take_struct(&body, &access, sizeof access, err));
        if (access.has_list)
            WM_TRY(take_struct(&body, list, wm_count_bits(access.mask) * sizeof *list, err));
        if (!found || found->id != access.launch)
            found = find_launch(peer, access.launch);
        if (found)
            WM_TRY(wm_recorded_launch_add(found->launch, &access, list, err));
        has_strays |= !found;
    }
    /* In a graph, the nodes that were not asked for send their accesses too. */
    if (has_strays && !peer->graph_launches)
        wm_harvest_lose(peer->harvest, "kernels that the GPU launched by itself are left out");
    return WM_OK;
}

static void lose(wm_peer *peer, wm_recorded_launch *launch, const char *why)
{
    wm_harvest_lose(peer->harvest, "a launch of %.*s is left out, since %s",
                    WM_SPAN_ARGS(wm_plain_name(wm_recorded_launch_name(launch))), why);
    wm_recorded_launch_free(launch);
}

static wm_status on_end(wm_peer *peer, wm_span body, wm_error *err)
{
    wm_stream_end end;
    WM_TRY(take_struct(&body, &end, sizeof end, err));
    open_launch *found = find_launch(peer, end.launch);
    if (!found)
        return wm_fail(err, WM_ERR_INPUT, "a launch ends that has not started");
    wm_recorded_launch *launch = take_launch(peer, found);
    if (!end.is_whole) {
        lose(peer, launch, "it failed on the GPU");
        return WM_OK;
    }
    wm_kernel *kernel = NULL;
    WM_TRY(wm_recorded_launch_finish(launch, &kernel, err));
    return wm_harvest_add(peer->harvest, kernel, err);
}

static wm_status on_allocation(wm_peer *peer, wm_span body, wm_error *err)
{
    wm_stream_allocation allocation;
    WM_TRY(take_struct(&body, &allocation, sizeof allocation, err));
    return wm_allocations_update(&peer->allocations, allocation, err);
}

static wm_status on_fault(wm_peer *peer, wm_span body, wm_error *err)
{
    (void)err;
    wm_harvest_lose(peer->harvest, "launches are missing, since %s", body.start);
    return WM_OK;
}

static wm_status (*const handlers[WM_MESSAGE_COUNT])(wm_peer *, wm_span, wm_error *) = {
    [WM_MESSAGE_QUESTION] = on_question, [WM_MESSAGE_MODULE] = on_module,
    [WM_MESSAGE_LAUNCH] = on_launch,     [WM_MESSAGE_ACCESSES] = on_accesses,
    [WM_MESSAGE_END] = on_end,           [WM_MESSAGE_ALLOCATION] = on_allocation,
    [WM_MESSAGE_FAULT] = on_fault,
};

/* How much of the body to have after the next read. Memory follows what has come, and not the size
 * that a damaged header claims. */
static size_t next_goal(const wm_peer *peer)
{
    return WM_MIN(peer->header.bytes, peer->received - sizeof peer->header + LONGEST_READ);
}

static wm_status take_message(wm_peer *peer, wm_error *err)
{
    const wm_stream_header *header = &peer->header;
    if (header->version != WM_STREAM_VERSION || header->kind >= WM_MESSAGE_COUNT ||
        header->bytes > WM_STREAM_LONGEST)
        return wm_fail(err, WM_ERR_INPUT, "a message is of an unknown version, kind or size");
    if (!WM_RESERVE(peer->body, next_goal(peer) + 1))
        return wm_fail_memory(err);
    if (peer->received < sizeof *header + header->bytes)
        return WM_OK;
    peer->received = 0;
    peer->body.items[header->bytes] = '\0';
    return handlers[header->kind](peer, (wm_span){peer->body.items, header->bytes}, err);
}

wm_status wm_peer_read(wm_peer *peer, bool *has_ended, wm_error *err)
{
    const size_t head = sizeof peer->header;
    const size_t had = peer->received;
    const ssize_t got = had < head ? read(peer->socket, (char *)&peer->header + had, head - had)
                                   : read(peer->socket, peer->body.items + (had - head),
                                          head + next_goal(peer) - had);
    /* A program that is killed with an answer unread resets the connection. */
    *has_ended = got == 0 || (got < 0 && errno == ECONNRESET);
    if (got < 0 && errno != EINTR && !*has_ended)
        return wm_fail_errno(err, errno, "read", "the recorder's stream");
    peer->received += (size_t)WM_MAX(got, 0);
    if (got <= 0 || peer->received < head)
        return WM_OK;
    const wm_status status = take_message(peer, err);
    return status == WM_ERR_INPUT || status == WM_ERR_LAUNCH
               ? wm_error_prefix(err, "the recorder's stream is damaged (is the recorder from "
                                      "another build?): ")
               : status;
}

void wm_peer_free(wm_peer *peer)
{
    open_launch *left = peer->launches;
    HASH_CLEAR(hh, peer->launches);
    while (left) {
        open_launch *next = left->hh.next;
        lose(peer, left->launch, "the program ended during it");
        free(left);
        left = next;
    }
    for (size_t i = 0; i < peer->modules.count; i++) {
        wm_cubin_lines_free(peer->modules.items[i]);
        free(peer->modules.items[i]);
    }
    close(peer->socket);
    wm_allocations_free(&peer->allocations);
    free(peer->modules.items);
    free(peer->body.items);
    free(peer);
}
