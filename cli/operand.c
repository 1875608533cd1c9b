#include "operand.h"

#include "files.h"
#include "messages.h"

wm_operand *wm_cli_open_operand(const wm_cli_arguments *arguments, wm_error *err)
{
    const char *text = arguments->values[OPTION_PATTERN_TEXT];
    if ((text != NULL) == (arguments->operand_count > 0)) {
        /* Both or neither, which this refuses. */
        wm_workload_free(wm_cli_open_workload(arguments, err));
        return NULL;
    }
    if (wm_cli_check_output(arguments, err) != WM_OK)
        return NULL;
    return text ? wm_operand_from_text("inline", text, err)
                : wm_operand_open(arguments->operands[0], err);
}

wm_status wm_cli_refuse_options(const wm_cli_arguments *arguments, wm_cli_option_set options,
                                const char *name, wm_error *err)
{
    for (wm_cli_option_id id = 0; id < OPTION_COUNT; id++) {
        const wm_cli_option *option = &wm_cli_options[id];
        if (arguments->values[id] && options >> id & 1)
            return wm_cli_fail(err, WM_ERR_USAGE,
                               "%s%s cannot change %.300s, which is not replayed; leave it out, "
                               "or give the workload itself",
                               option->name ? "--" : "-",
                               option->name ? option->name : (char[]){option->letter, '\0'}, name);
    }
    return WM_OK;
}
