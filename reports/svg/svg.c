#include "reports/svg/svg.h"

#include <inttypes.h>
#include <math.h>

#include "base/unicode.h"

enum {
    MARGIN = 16,
    HEADING_HEIGHT = 34,
    CAPTION_HEIGHT = 22,
    HEADING_LETTERS = 100,
    CAPTION_LETTERS = 135
};

#define AS_COLOURS(id, light, dark) {light, dark},
static const char *const colours[WM_INK_COUNT][2] = {WM_INKS(AS_COLOURS)};

/* By way of integers, since printf's decimal point follows the locale. */
static void add_number(wm_buffer *out, const char *before, double value, const char *after)
{
    const uint64_t tenths = (uint64_t)round(fmin(fmax(value, 0), 1e9) * 10);
    wm_buffer_printf(out, "%s%" PRIu64, before, tenths / 10);
    if (tenths % 10)
        wm_buffer_printf(out, ".%" PRIu64, tenths % 10);
    wm_buffer_text(out, after);
}

static void add_escaped(wm_buffer *out, const char *text, size_t letters)
{
    wm_buffer printable = {0};
    wm_buffer shortened = {0};
    wm_add_printable(&printable, text);
    wm_add_shortened(&shortened, wm_buffer_view(&printable), letters, WM_CUT_MIDDLE);
    for (const char *at = wm_buffer_view(&shortened); *at;) {
        const wm_character c = wm_character_at(at);
        if (c.code == '<' || c.code == '>' || c.code == '&')
            wm_buffer_printf(out, "&#%u;", c.code);
        else if (c.code == 0xfffe || c.code == 0xffff) /* XML has no way to write these */
            wm_buffer_text(out, "?");
        else
            wm_buffer_add(out, at, c.length);
        at += c.length;
    }
    out->failed |= printable.failed || shortened.failed;
    wm_buffer_free(&printable);
    wm_buffer_free(&shortened);
}

/* Rounds the edges, not the size, so that boxes which touch still do. */
void wm_svg_box(wm_svg *svg, wm_ink ink, wm_box box)
{
    const double width = (round((box.x + box.width) * 10) - round(box.x * 10)) / 10;
    const double height = (round((box.y + box.height) * 10) - round(box.y * 10)) / 10;
    if (width <= 0 || height <= 0)
        return;
    wm_buffer_printf(&svg->body, "<rect class=\"f%d\"", (int)ink);
    add_number(&svg->body, " x=\"", box.x, "\"");
    add_number(&svg->body, " y=\"", box.y, "\"");
    add_number(&svg->body, " width=\"", width, "\"");
    add_number(&svg->body, " height=\"", height, "\"/>\n");
}

void wm_svg_dot(wm_svg *svg, wm_ink ink, wm_point centre, double radius)
{
    wm_buffer_printf(&svg->body, "<circle class=\"f%d\"", (int)ink);
    add_number(&svg->body, " cx=\"", centre.x, "\"");
    add_number(&svg->body, " cy=\"", centre.y, "\"");
    add_number(&svg->body, " r=\"", radius, "\"/>\n");
}

void wm_svg_line(wm_svg *svg, wm_ink ink, double thickness, const wm_point *points, size_t count)
{
    wm_buffer_printf(&svg->body, "<polyline class=\"s%d\"", (int)ink);
    add_number(&svg->body, " stroke-width=\"", thickness, "\" points=\"");
    for (size_t i = 0; i < count; i++) {
        add_number(&svg->body, i ? " " : "", points[i].x, ",");
        add_number(&svg->body, "", points[i].y, "");
    }
    wm_buffer_text(&svg->body, "\"/>\n");
}

static void add_text(wm_svg *svg, wm_ink ink, wm_point at, const char *attributes, const char *text,
                     size_t letters)
{
    wm_buffer_printf(&svg->body, "<text class=\"f%d\"%s", (int)ink, attributes);
    add_number(&svg->body, " x=\"", at.x, "\"");
    add_number(&svg->body, " y=\"", at.y, "\">");
    add_escaped(&svg->body, text, letters);
    wm_buffer_text(&svg->body, "</text>\n");
}

void wm_svg_text(wm_svg *svg, wm_ink ink, wm_point at, wm_align align, const char *text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    add_text(svg, ink, at, anchors[align], text, CAPTION_LETTERS);
}

void wm_svg_heading(wm_svg *svg, const char *text)
{
    svg->height += HEADING_HEIGHT;
    add_text(svg, WM_INK_TEXT, (wm_point){MARGIN, svg->height - 6},
             " font-size=\"15\" font-weight=\"bold\"", text, HEADING_LETTERS);
}

void wm_svg_caption(wm_svg *svg, const char *text)
{
    svg->height += CAPTION_HEIGHT;
    add_text(svg, WM_INK_FAINT, (wm_point){MARGIN, svg->height - 6}, "", text, CAPTION_LETTERS);
}

void wm_svg_append(wm_svg *svg, const wm_svg *part)
{
    add_number(&svg->body, "<g transform=\"translate(0 ", ceil(svg->height), ")\">\n");
    wm_buffer_printf(&svg->body, "%s</g>\n", wm_buffer_view(&part->body));
    svg->height = ceil(svg->height) + part->height;
}

static void add_inks(wm_buffer *out, bool dark)
{
    for (int ink = 0; ink < WM_INK_COUNT; ink++)
        wm_buffer_printf(out, ".f%d{fill:%s}.s%d{stroke:%s}\n", ink, colours[ink][dark], ink,
                         colours[ink][dark]);
}

void wm_svg_write(const wm_svg *svg, const char *title, wm_buffer *out)
{
    const uint32_t height = (uint32_t)ceil(svg->height) + MARGIN;
    wm_buffer_printf(out,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                     "viewBox=\"0 0 %d %u\" role=\"img\" " WM_SVG_SIGNATURE
                     " font-family=\"sans-serif\" "
                     "font-size=\"12\">\n<title>",
                     WM_SVG_WIDTH, height, WM_SVG_WIDTH, height);
    add_escaped(out, title, CAPTION_LETTERS);
    wm_buffer_text(out, "</title>\n<style>\nrect{shape-rendering:crispEdges}polyline{fill:none}\n");
    add_inks(out, false);
    wm_buffer_text(out, "@media (prefers-color-scheme:dark){\n");
    add_inks(out, true);
    wm_buffer_printf(
        out, "}\n</style>\n<rect class=\"f%d\" width=\"100%%\" height=\"100%%\"/>\n%s</svg>\n",
        WM_INK_PAPER, wm_buffer_view(&svg->body));
    out->failed |= svg->body.failed;
}

void wm_svg_finish(wm_svg *svg, const char *title, wm_buffer *out)
{
    wm_svg_write(svg, title, out);
    wm_buffer_free(&svg->body);
}
