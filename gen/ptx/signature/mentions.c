#include "gen/ptx/signature/mentions.h"

#include <stdlib.h>

#include "gen/ptx/signature/tokens.h"

enum { MOST_NAMES = 256, MOST_LINES = 64 /* for one parameter */ };

typedef struct {
    bool mentions[MOST_NAMES];
    bool has_mention; /* if not, any name will do */
    uint32_t lines, last_location;
    size_t earliest; /* the first name that it can have */
} evidence;

static void read_line(evidence *e, const char *text, const wm_ptx_name_list *names, size_t first,
                      size_t last)
{
    for (wm_scanner s = wm_scan(wm_span_of(text), true); !wm_scan_done(&s); wm_scan_next(&s))
        for (size_t name = first; name <= last; name++)
            if (wm_span_equal(s.token, names->items[name]))
                e->has_mention = e->mentions[name] = true;
}

/* `owners` has, by register, 1 + the parameter that it was loaded from. */
static void gather(const wm_ptx_body *body, const wm_ptx_instr *instr, const uint32_t *owners,
                   uint32_t count, const wm_ptx_name_list *names, evidence *all)
{
    WM_PTX_FOR_EACH_READ (reg, instr) {
        const uint32_t parameter = owners[reg->index] - 1;
        if (parameter >= count)
            continue;
        evidence *e = &all[parameter];
        if (e->lines == MOST_LINES || (e->lines && e->last_location == instr->location))
            continue;
        e->lines++;
        e->last_location = instr->location;
        read_line(e, body->module->locations.items[instr->location].text, names, parameter,
                  parameter + names->count - count);
    }
}

static bool allows(const evidence *e, size_t name)
{
    return !e->has_mention || e->mentions[name];
}

/* Every match lies between the one that takes names as early as it can and the one that takes them
 * as late as it can. So a name is certain where these two agree. */
static void match(evidence *all, uint32_t count, const wm_ptx_name_list *names, wm_span *matched)
{
    size_t name = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (name < names->count && !allows(&all[i], name))
            name++;
        if (name == names->count)
            return;
        all[i].earliest = name++;
    }
    name = names->count;
    for (uint32_t i = count; i--;) {
        while (!allows(&all[i], --name))
            continue;
        if (name == all[i].earliest)
            matched[i] = names->items[name];
    }
}

bool wm_ptx_match_mentions(const wm_ptx_body *body, const wm_ptx_reads *reads, uint32_t count,
                           wm_ptx_name_list *names)
{
    if (names->count <= count || names->count > MOST_NAMES || !count) {
        names->count = names->count == count ? count : 0;
        return true;
    }
    wm_span matched[MOST_NAMES] = {0};
    evidence *all = calloc(count, sizeof *all);
    uint32_t *owners = calloc(body->registers.count + 1, sizeof *owners);
    const bool ok = all && owners;
    if (ok) {
        for (size_t i = 0; i < reads->count; i++)
            owners[reads->items[i].reg] = reads->items[i].parameter + 1;
        WM_PTX_FOR_EACH_INSTR (instr, body)
            gather(body, instr, owners, count, names, all);
        match(all, count, names, matched);
    }
    memcpy(names->items, matched, count * sizeof *matched);
    names->count = count;
    free(all);
    free(owners);
    return ok;
}
