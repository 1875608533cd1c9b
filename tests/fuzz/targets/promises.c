/* What has to hold for any input, besides what the sanitizers check. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reports/json/read.h"
#include "tests/fuzz/targets/parts.h"

void promise(bool holds, const char *what, const wm_error *err)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", what, err ? err->message : "");
    abort();
}

static bool has_control_character(const char *text)
{
    for (; *text; text++)
        if (((uint8_t)*text < ' ' && *text != '\n') || *text == '\x7f')
            return true;
    return false;
}

void check_refusal(const wm_error *err)
{
    promise(err->status != WM_OK && err->message[0], "a refusal says why", err);
    promise(err->status != WM_ERR_MEMORY, "bad input is not blamed on memory", err);
    promise(!has_control_character(err->message), "a message has no control character", err);
}

void check_rendered(char *text, const wm_error *err)
{
    if (text)
        promise(!strchr(text, '\x1b'), "a report cannot steer a terminal", NULL);
    else
        check_refusal(err);
    free(text);
}

void check_saved(const wm_result *result)
{
    wm_error err;
    char *json = wm_result_render(result, "json", &err);
    promise(json, "a result can be saved", &err);
    wm_result *read = wm_result_parse("saved.json", wm_span_of(json), &err);
    promise(read, "a saved result can be read", &err);
    wm_result_free(read);
    free(json);
}
