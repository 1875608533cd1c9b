/* jansson 2.14 gathers each token in one buffer, which it doubles without looking at the outcome.
 * If that fails it drops a character of a number or a string, reads past the buffer or aborts. So
 * it is first given a member of ours, whose key makes the buffer large enough for any token to
 * come, and is stopped inside that key if memory has run out. */
#include "base/json.h"

#include <errno.h>
#include <string.h>

typedef struct {
    wm_span opening, closing, rest; /* before the key, after it, and the object's own members */
    size_t key_left;
} feeder;

/* At least the length of the longest string or run of other characters between white space and
 * punctuation. */
static size_t longest_token(wm_span text)
{
    size_t longest = 0, start = 0;
    bool is_in_string = false;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.start[i];
        if (is_in_string && c == '\\')
            i++;
        else if (c == '"')
            is_in_string = !is_in_string;
        else if (!is_in_string && (c == ',' || c == ':' || c == ' ' || c == '\n'))
            start = i;
        longest = WM_MAX(longest, i + 1 - start);
    }
    return longest;
}

static size_t give(wm_span *from, void *bytes, size_t room)
{
    const size_t length = WM_MIN(from->length, room);
    memcpy(bytes, from->start, length);
    *from = wm_span_after(*from, length);
    return length;
}

/* Called when all that it gave before has been taken. */
static size_t feed(void *bytes, size_t room, void *context)
{
    feeder *f = context;
    if (f->opening.length)
        return give(&f->opening, bytes, room);
    if (f->key_left) {
        const size_t length = WM_MIN(f->key_left, room);
        memset(bytes, '-', length);
        f->key_left -= length;
        return length;
    }
    if (f->closing.length)
        return errno == ENOMEM ? 0 : give(&f->closing, bytes, room);
    return give(&f->rest, bytes, room);
}

/* The white space before the brace is left out, so it is added to the place of a fault. */
static void correct_place(json_error_t *fault, wm_span blank, size_t added)
{
    const bool is_on_first_line = fault->line == 1;
    int column = 0;
    for (size_t i = 0; i < blank.length; i++) {
        fault->line += blank.start[i] == '\n';
        column = blank.start[i] == '\n' ? 0 : column + 1;
    }
    fault->column += is_on_first_line ? column - (int)added : 0;
    fault->position += (int)blank.length - (int)added;
}

static json_t *load_object(wm_span blank, wm_span members, size_t flags, json_error_t *fault)
{
    /* With its first quote, the key is just past a doubling, so the second quote needs none. */
    size_t key_length = 64;
    for (const size_t longest = longest_token(members); key_length < longest;)
        key_length *= 2;
    const wm_span trimmed = wm_span_trim(members);
    const bool is_empty = trimmed.length && trimmed.start[0] == '}';
    feeder f = {wm_span_of("{\""), wm_span_of(is_empty ? "\":{}" : "\":0,"), members, key_length};
    const size_t added = 1 + key_length + f.closing.length;
    json_t *object = json_load_callback(feed, &f, flags, fault);
    if (object)
        json_object_del(object, json_object_iter_key(json_object_iter(object)));
    else
        correct_place(fault, blank, added);
    return object;
}

wm_status wm_json_load(wm_span text, size_t flags, json_t **document, json_error_t *fault,
                       wm_error *err)
{
    size_t blank = 0;
    while (blank < text.length && text.start[blank] && strchr(" \t\r\n", text.start[blank]))
        blank++;
    wm_span members = {text.start + blank, text.length - blank};
    *fault = (json_error_t){0};
    errno = 0;
    *document = wm_span_skip(&members, "{")
                    ? load_object((wm_span){text.start, blank}, members, flags, fault)
                    : json_loadb(text.start, text.length, flags, fault);
    /* Its other failed allocations come as faults in the text, or with no words at all. */
    return *document || (errno != ENOMEM && *fault->text) ? WM_OK : wm_fail_memory(err);
}
