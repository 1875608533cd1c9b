/* An explanation as JSON: the site as a result has it, then all that the drawing shows. */
#include "reports/explanation/cause_words.h"
#include "reports/explanation/explanation.h"
#include "reports/explanation/map.h"
#include "reports/json/layout.h"
#include "reports/json/records.h"
#include "reports/json/request.h"
#include "reports/json/values.h"

typedef struct {
    const wm_request *request;
    json_t *list;
} lister;

static json_t *bit_list(uint32_t bits)
{
    json_t *list = json_array();
    WM_FOR_EACH_BIT (bit, bits)
        append(&list, count(bit));
    return list;
}

static json_t *banks_of(const wm_transaction *wavefront)
{
    json_t *list = json_array();
    for (uint32_t bank = 0; bank < WM_CELLS; bank++) {
        if (!wavefront->cells[bank])
            continue;
        json_t *object = json_object();
        put(&object, "bank", count(bank));
        put(&object, "lanes", bit_list(wavefront->cells[bank]));
        append(&list, object);
    }
    return list;
}

static void add_transaction(void *context, const wm_transaction *transaction)
{
    lister *l = context;
    const wm_request *request = l->request;
    const int64_t offset = (int64_t)(wm_row_address(request, transaction) - request->origin);
    json_t *object = json_object();
    put(&object, "lanes", bit_list(transaction->lanes));
    put(&object, "group", count(wm_lowest_bit(transaction->group) / request->group_lanes));
    put(&object, "turn", count(transaction->turn));
    if (request->space == WM_SPACE_SHARED)
        put(&object, "banks", banks_of(transaction));
    else
        put(&object, "offset", json_integer(offset));
    if (transaction->sectors)
        put(&object, "sectors", bit_list(transaction->sectors));
    append(&l->list, object);
}

static json_t *transactions_of(const wm_request *request)
{
    lister l = {request, json_array()};
    wm_list_transactions(request, add_transaction, &l);
    return l.list;
}

static json_t *offsets_of(const wm_request *request)
{
    json_t *list = json_array();
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        append(&list, request->mask >> lane & 1 ? json_integer(wm_request_offset(request, lane))
                                                : json_null());
    return list;
}

static json_t *causes_of(const wm_cause *cause)
{
    json_t *object = json_object();
    for (wm_cause_kind kind = 0; kind < WM_CAUSE_COUNT; kind++)
        if (cause->excess[kind])
            put(&object, wm_cause_names[kind], count(cause->excess[kind]));
    return object;
}

static json_t *describe(wm_document *doc, const wm_result *result)
{
    const wm_kernel_result *kernel = &result->kernels.items[result->explanation->kernel];
    const wm_site_result *site = &kernel->sites[result->explanation->sites[0]];
    const wm_cause cause = wm_request_cause(site->worst);
    json_t *figures = wm_json_site(&result->gpu, site);
    json_object_del(figures, "worst_request");
    json_t *object = json_object();
    put(&object, "format_version", count(1));
    put(&object, "gpu", text(result->gpu.name));
    put(&object, "kernel", text(kernel->config.name));
    put(&object, "launch", count(wm_launch_number(result, kernel)));
    put(&object, "site", figures);
    put(&object, "request", wm_json_request(site->worst));
    put(&object, "cause", text(wm_cause_names[cause.kind]));
    put(&object, "causes", causes_of(&cause));
    put(&object, "sentence", text(wm_cause_sentence(doc, site->worst)));
    put(&object, "offsets", offsets_of(site->worst));
    put(&object, "unit", text(wm_transaction_name(&result->gpu, site->space)));
    put(&object, "transactions", transactions_of(site->worst));
    put(&object, "notes", wm_json_notes(kernel));
    return object;
}

void wm_write_explanation_json(wm_sink *sink, const wm_result *result)
{
    wm_document doc = {0};
    wm_json_open_object(&sink->text, describe(&doc, result), 1);
    wm_json_close_object(&sink->text, 1);
    sink->text.failed |= doc.failed;
    wm_doc_free(&doc);
}
