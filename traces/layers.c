#include "traces/layers.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "traces/codec.h"
#include "traces/filler.h"

enum { MAX_WRAPPINGS = 4, LAYER_BYTES = WM_LAYERS_HEAD + 4 * WM_CODEC_ROOM };
enum { PATIENCE_MILLISECONDS = 50 };

static const char byte_order_mark[] = WM_BYTE_ORDER_MARK;

typedef struct wm_layer {
    struct wm_layer *below;
    const wm_codec *codec;
    void *state;
    size_t start, end; /* the bytes that were made and not yet taken */
    bool ended;        /* it will make no more */
    uint64_t taken, made;
    uint8_t bytes[LAYER_BYTES];
} input_layer;

/* As read() does, but an abandoned file has ended. */
static ssize_t read_some(const wm_layers *layers, uint8_t *out, size_t room)
{
    struct pollfd file = {.fd = layers->descriptor, .events = POLLIN};
    while (!layers->is_abandoned) {
        const int ready = poll(&file, 1, PATIENCE_MILLISECONDS);
        const ssize_t got = ready > 0 ? read(layers->descriptor, out, room) : -1;
        if (got >= 0 || (ready != 0 && errno != EINTR && errno != EAGAIN))
            return got;
    }
    return 0;
}

/* It fills all the room, so that a decoder takes the same steps however a pipe delivers. */
static size_t read_file(wm_layers *layers, input_layer *layer, uint8_t *out, size_t room)
{
    size_t total = 0;
    while (total < room && !layer->ended) {
        const ssize_t got = read_some(layers, out + total, room - total);
        if (got < 0)
            wm_fail_errno(&layers->fault, errno, "read it", layers->name);
        layer->ended = got <= 0;
        total += (size_t)WM_MAX(got, 0);
    }
    layers->file_bytes += total;
    return total;
}

static void record_fault(wm_layers *layers, const wm_codec *codec, wm_codec_outcome outcome)
{
    if (layers->fault.status != WM_OK)
        return;
    if (outcome == WM_CODEC_NO_MEMORY)
        (void)wm_fail_memory(&layers->fault);
    else if (outcome == WM_CODEC_TOO_LARGE)
        wm_error_set(&layers->fault, WM_ERR_LIMIT,
                     "%s: its %s data needs more than %d MiB to unpack; unpack it first",
                     layers->name, codec->name, WM_CODEC_MEMORY >> 20);
    else
        wm_error_set(&layers->fault, WM_ERR_INPUT, "%s: its %s data is %s; get a whole copy",
                     layers->name, codec->name,
                     /* A checksum shows damage only long after wrong bytes have come out. */
                     outcome == WM_CODEC_MORE ? "cut short"
                                              : "damaged, so even its earlier part may be wrong");
}

/* Empty frames and padding unpack to nothing, and a layer below can make any amount of them. */
static void check_yield(wm_layers *layers, input_layer *layer)
{
    const wm_filler_count count = {.useful = layer->made, .filler = layer->taken};
    if (layers->fault.status != WM_OK || wm_filler_check(count, &layers->fault) == WM_OK)
        return;
    wm_error_prefix(&layers->fault, "%s: ", layers->name);
    layer->ended = true;
}

static void fill(wm_layers *layers, input_layer *layer, size_t wanted);

/* Makes some of the layer's next bytes, possibly none, in at least WM_CODEC_ROOM bytes of room. */
static size_t produce(wm_layers *layers, input_layer *layer, uint8_t *out, size_t room)
{
    input_layer *below = layer->below;
    if (!below)
        return read_file(layers, layer, out, room);
    fill(layers, below, WM_CODEC_ROOM);
    const size_t offered = below->end - below->start;
    wm_codec_flow flow = {below->bytes + below->start, offered, below->ended, out, room};
    const wm_codec_outcome outcome = layer->codec->decoder->step(layer->state, &flow);
    below->start = below->end - flow.in_left;
    const bool stuck = flow.in_left == offered && flow.out_left == room;
    layer->ended = outcome != WM_CODEC_MORE || stuck;
    if (layer->ended && outcome != WM_CODEC_DONE)
        record_fault(layers, layer->codec, outcome);
    layer->taken += offered - flow.in_left;
    layer->made += room - flow.out_left;
    if (below->below)
        check_yield(layers, layer);
    return room - flow.out_left;
}

/* Goes on until the layer holds `wanted` bytes, at most WM_LAYERS_HEAD, or has ended. */
static void fill(wm_layers *layers, input_layer *layer, size_t wanted)
{
    if (layer->end - layer->start >= wanted)
        return;
    memmove(layer->bytes, layer->bytes + layer->start, layer->end - layer->start);
    layer->end -= layer->start;
    layer->start = 0;
    while (layer->end < wanted && !layer->ended)
        layer->end += produce(layers, layer, layer->bytes + layer->end, LAYER_BYTES - layer->end);
}

wm_span wm_layers_head(wm_layers *layers)
{
    if (layers->ahead.count)
        return (wm_span){layers->ahead.items, WM_MIN(layers->ahead.count, WM_LAYERS_HEAD)};
    input_layer *top = layers->top;
    fill(layers, top, WM_LAYERS_HEAD);
    return (wm_span){(const char *)top->bytes + top->start,
                     WM_MIN(top->end - top->start, WM_LAYERS_HEAD)};
}

static wm_status add_layer(wm_layers *layers, const wm_codec *codec, uint32_t jobs, wm_error *err)
{
    input_layer *layer = malloc(sizeof *layer);
    if (!layer)
        return wm_fail_memory(err);
    memset(layer, 0, offsetof(input_layer, bytes));
    layer->below = layers->top;
    layer->codec = codec;
    layers->top = layer;
    if (!codec)
        return WM_OK;
    const wm_decoder *decoder = codec->decoder;
    layers->is_packed |= decoder != &wm_utf16_decoder;
    layer->state = jobs > 1 && decoder->start_many ? decoder->start_many(jobs) : decoder->start();
    return layer->state ? WM_OK : wm_fail_memory(err);
}

wm_status wm_layers_report(const wm_layers *layers, wm_error *err)
{
    if (layers->fault.status != WM_OK)
        *err = layers->fault;
    return layers->fault.status;
}

static wm_status unwrap(wm_layers *layers, uint32_t jobs, wm_error *err)
{
    WM_TRY(add_layer(layers, NULL, jobs, err));
    wm_span head = wm_layers_head(layers);
    const wm_codec *codec = wm_codec_find(head);
    for (uint32_t depth = 0; codec; depth++) {
        if (!codec->decoder)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s: this is %s data, which warpmem does not read; %s", layers->name,
                           codec->name, codec->advice);
        if (depth == MAX_WRAPPINGS)
            return wm_fail(err, WM_ERR_LIMIT,
                           "%s: it is packed more than %d times; unpack it first", layers->name,
                           MAX_WRAPPINGS);
        WM_TRY(add_layer(layers, codec, depth ? 1 : jobs, err));
        head = wm_layers_head(layers);
        codec = wm_codec_find(head);
    }
    const size_t mark = strlen(byte_order_mark);
    if (head.length >= mark && memcmp(head.start, byte_order_mark, mark) == 0)
        layers->top->start += mark;
    return head.length ? WM_OK : wm_layers_report(layers, err);
}

wm_status wm_layers_start(wm_layers *layers, wm_error *err)
{
    return unwrap(layers, 1, err);
}

wm_status wm_layers_use_threads(wm_layers *layers, uint32_t jobs, wm_error *err)
{
    const input_layer *outermost = layers->top;
    while (outermost->below && outermost->below->below)
        outermost = outermost->below;
    if (jobs < 2 || !outermost->below || !outermost->codec->decoder->start_many ||
        outermost->below->ended || layers->fault.status != WM_OK ||
        lseek(layers->descriptor, -(off_t)layers->file_bytes, SEEK_CUR) < 0)
        return WM_OK;
    wm_layers_free(layers);
    layers->file_bytes = 0;
    return unwrap(layers, jobs, err);
}

static size_t read_top(wm_layers *layers, char *bytes, size_t length)
{
    input_layer *top = layers->top;
    size_t got = 0;
    while (got < length && (top->start < top->end || !top->ended)) {
        uint8_t *out = (uint8_t *)bytes + got;
        const size_t room = length - got;
        if (top->start < top->end) {
            const size_t taken = WM_MIN(room, top->end - top->start);
            memcpy(out, top->bytes + top->start, taken);
            top->start += taken;
            got += taken;
        } else if (room >= WM_CODEC_ROOM) {
            got += produce(layers, top, out, room);
        } else {
            fill(layers, top, room);
        }
    }
    return got;
}

wm_status wm_layers_long_head(wm_layers *layers, size_t length, wm_span *head, wm_error *err)
{
    const size_t had = layers->ahead.count;
    if (!WM_RESERVE(layers->ahead, length))
        return wm_fail_memory(err);
    if (had < length)
        layers->ahead.count += read_top(layers, layers->ahead.items + had, length - had);
    *head = (wm_span){layers->ahead.items, WM_MIN(layers->ahead.count, length)};
    return WM_OK;
}

static void forget_ahead(wm_layers *layers)
{
    free(layers->ahead.items);
    layers->ahead.items = NULL;
    layers->ahead.count = layers->ahead.capacity = layers->ahead_read = 0;
}

size_t wm_layers_read(wm_layers *layers, char *bytes, size_t length)
{
    const size_t shown = WM_MIN(length, layers->ahead.count - layers->ahead_read);
    if (shown)
        memcpy(bytes, layers->ahead.items + layers->ahead_read, shown);
    layers->ahead_read += shown;
    if (layers->ahead_read == layers->ahead.count)
        forget_ahead(layers);
    return shown + read_top(layers, bytes + shown, length - shown);
}

void wm_layers_free(wm_layers *layers)
{
    forget_ahead(layers);
    while (layers->top) {
        input_layer *layer = layers->top;
        layers->top = layer->below;
        if (layer->state)
            layer->codec->decoder->end(layer->state);
        free(layer);
    }
}
