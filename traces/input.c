#include "traces/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "traces/filler.h"

struct wm_input {
    wm_layers layers;
    wm_pieces *pieces; /* NULL until reading starts */
    wm_piece unread;   /* what wm_input_read has left of the latest piece */
    bool is_standard;
    wm_salvage *salvage;
    uint32_t jobs;
    char path[];
};

const char *wm_input_name(const wm_input *input)
{
    return input->is_standard ? "standard input" : input->path;
}

const char *wm_input_path(const wm_input *input)
{
    return input->is_standard ? NULL : input->path;
}

bool wm_input_is_packed(const wm_input *input)
{
    return input->layers.is_packed;
}

wm_salvage *wm_input_salvage(const wm_input *input)
{
    return input->salvage;
}

void wm_input_set_salvage(wm_input *input, wm_salvage *salvage)
{
    input->salvage = salvage;
}

uint32_t wm_input_jobs(const wm_input *input)
{
    return input->jobs;
}

void wm_input_set_jobs(wm_input *input, uint32_t jobs)
{
    input->jobs = jobs;
}

wm_input *wm_input_open(const char *path, wm_error *err)
{
    wm_input *input = calloc(1, sizeof *input + strlen(path) + 1);
    if (!input) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    memcpy(input->path, path, strlen(path) + 1);
    input->is_standard = strcmp(path, "-") == 0;
    input->jobs = 1;
    wm_layers *layers = &input->layers;
    layers->name = wm_input_name(input);
    layers->descriptor = input->is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const wm_status status = layers->descriptor < 0 ? wm_fail_errno(err, errno, "open it", path)
                                                    : wm_layers_start(layers, err);
    if (status == WM_OK)
        return input;
    wm_input_close(input);
    return NULL;
}

void wm_input_close(wm_input *input)
{
    if (!input)
        return;
    wm_pieces_free(input->pieces);
    wm_layers_free(&input->layers);
    if (!input->is_standard && input->layers.descriptor >= 0)
        close(input->layers.descriptor);
    free(input);
}

wm_status wm_input_peek(wm_input *input, wm_span *head, wm_error *err)
{
    *head = wm_layers_head(&input->layers);
    return head->length ? WM_OK : wm_layers_report(&input->layers, err);
}

wm_status wm_input_peek_far(wm_input *input, size_t length, wm_span *head, wm_error *err)
{
    return wm_layers_long_head(&input->layers, length, head, err);
}

static wm_status start_reading(wm_input *input, wm_error *err)
{
    /* How much a decoder gives of a damaged stream can depend on its threads. */
    if (!input->salvage)
        WM_TRY(wm_layers_use_threads(&input->layers, input->jobs, err));
    input->pieces = wm_pieces_new(&input->layers, input->jobs > 1);
    return input->pieces ? WM_OK : wm_fail_memory(err);
}

wm_status wm_input_borrow(wm_input *input, wm_piece *piece, wm_error *err)
{
    if (!input->pieces)
        WM_TRY(start_reading(input, err));
    *piece = input->unread.length ? input->unread : wm_pieces_next(input->pieces);
    input->unread.length = 0;
    return piece->length ? WM_OK : wm_layers_report(&input->layers, err);
}

wm_status wm_input_read(wm_input *input, void *bytes, size_t length, size_t *got, wm_error *err)
{
    for (*got = 0; *got < length;) {
        wm_piece piece;
        WM_TRY(wm_input_borrow(input, &piece, err));
        if (!piece.length)
            break;
        const size_t taken = WM_MIN(length - *got, piece.length);
        memcpy((char *)bytes + *got, piece.bytes, taken);
        input->unread = (wm_piece){piece.bytes + taken, piece.length - taken};
        *got += taken;
    }
    return WM_OK;
}

static bool is_blank(const char *bytes, size_t length)
{
    while (length && (uint8_t)bytes[length - 1] <= ' ')
        length--;
    return length == 0;
}

wm_status wm_input_read_text(wm_input *input, size_t limit, wm_buffer *text, wm_error *err)
{
    char piece[4096];
    wm_filler_count count = {0};
    for (size_t got = sizeof piece; got == sizeof piece;) {
        WM_TRY(wm_input_read(input, piece, sizeof piece, &got, err));
        *(wm_input_is_packed(input) && is_blank(piece, got) ? &count.filler : &count.useful) += got;
        if (wm_filler_check(count, err) != WM_OK)
            return wm_error_prefix(err, "%s: ", wm_input_name(input));
        if (count.useful + count.filler > limit)
            return wm_fail(err, WM_ERR_LIMIT, "%s: it is longer than the limit of %zu bytes",
                           wm_input_name(input), limit);
        wm_buffer_add(text, piece, got);
    }
    return text->failed ? wm_fail_memory(err) : WM_OK;
}
