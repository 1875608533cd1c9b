/* Parsing JSON with jansson, safely when memory runs out. */
#ifndef WM_BASE_JSON_H
#define WM_BASE_JSON_H

#include <jansson.h>

#include "base/error.h"
#include "base/text.h"

/* As json_loadb, for the text of an object. Fails only for lack of memory; a fault in the text
 * leaves *document NULL and fills *fault. */
wm_status wm_json_load(wm_span text, size_t flags, json_t **document, json_error_t *fault,
                       wm_error *err);

#endif
