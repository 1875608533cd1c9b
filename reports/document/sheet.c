/* A document's figures as one picture. */
#include "reports/document/render.h"

void wm_render_sheet(wm_buffer *out, const wm_document *doc)
{
    wm_svg sheet = {0};
    for (size_t i = 0; i < doc->blocks.count; i++)
        if (doc->blocks.items[i].kind == WM_BLOCK_FIGURE)
            wm_svg_append(&sheet, &doc->blocks.items[i].drawing);
    wm_svg_write(&sheet, wm_doc_title(doc), out);
    wm_buffer_free(&sheet.body);
}
