#include "reports/svg/svg.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reports/document/plain.h"

enum { LINE_HEIGHT = 18, ABOVE_HEADING = 16, ABOVE_CAPTION = 4, MOST_LINES = 4 };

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

static void add_escaped(wm_buffer *out, const char *printable)
{
    for (const char *at = printable; *at;) {
        const wm_character c = wm_character_at(at);
        if (c.code == '<' || c.code == '>' || c.code == '&')
            wm_buffer_printf(out, "&#%u;", c.code);
        else if (c.code == 0xfffe || c.code == 0xffff) /* XML has no way to write these */
            wm_buffer_text(out, "?");
        else
            wm_buffer_add(out, at, c.length);
        at += c.length;
    }
}

/* A document's marks are dropped, so that its texts can be drawn as they are. */
static wm_buffer printable_text(const char *text)
{
    wm_buffer plain = {0};
    wm_buffer printable = {0};
    wm_add_printable(&printable, wm_plain_text(&plain, text));
    printable.failed |= plain.failed;
    wm_buffer_free(&plain);
    return printable;
}

static void release(wm_buffer *text, wm_buffer *out)
{
    out->failed |= text->failed;
    wm_buffer_free(text);
}

static void add_box(wm_buffer *out, wm_box box)
{
    add_number(out, " x=\"", box.x, "\"");
    add_number(out, " y=\"", box.y, "\"");
    add_number(out, " width=\"", box.width, "\"");
    add_number(out, " height=\"", box.height, "\"/>\n");
}

/* Rounds the edges, not the size, so that boxes which touch still do. */
void wm_svg_box(wm_svg *svg, wm_ink ink, wm_box box)
{
    const double width = (round((box.x + box.width) * 10) - round(box.x * 10)) / 10;
    const double height = (round((box.y + box.height) * 10) - round(box.y * 10)) / 10;
    if (width <= 0 || height <= 0)
        return;
    wm_buffer_printf(&svg->body, "<rect class=\"f%d\"", (int)ink);
    add_box(&svg->body, (wm_box){box.x, box.y, width, height});
}

void wm_svg_frame(wm_svg *svg, wm_ink ink, wm_box box, double thickness, bool dashed)
{
    wm_buffer_printf(&svg->body, "<rect class=\"s%d\" fill=\"none\"%s", (int)ink,
                     dashed ? " stroke-dasharray=\"5 3\"" : "");
    add_number(&svg->body, " stroke-width=\"", thickness, "\"");
    add_box(&svg->body, (wm_box){box.x + thickness / 2, box.y + thickness / 2,
                                 box.width - thickness, box.height - thickness});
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

void wm_svg_label(wm_svg *svg, wm_lettering lettering, wm_point at, const char *text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    static const char *const faces[WM_FACE_COUNT] = {
        [WM_FACE_PLAIN] = "",
        [WM_FACE_BOLD] = " font-weight=\"bold\"",
        [WM_FACE_SMALL] = " font-size=\"10\"",
        [WM_FACE_CODE] = " font-family=\"Menlo,Consolas,monospace\"",
        [WM_FACE_HEADING] = " font-size=\"15\" font-weight=\"bold\""};
    wm_buffer printable = printable_text(text);
    wm_buffer fitted = {0};
    wm_add_fitted(&fitted, lettering.face, wm_buffer_view(&printable), lettering.room);
    wm_buffer_printf(&svg->body, "<text class=\"f%d\"%s%s", (int)lettering.ink,
                     faces[lettering.face], anchors[lettering.align]);
    add_number(&svg->body, " x=\"", at.x, "\"");
    add_number(&svg->body, " y=\"", at.y, "\">");
    add_escaped(&svg->body, wm_buffer_view(&fitted));
    wm_buffer_text(&svg->body, "</text>\n");
    release(&printable, &svg->body);
    release(&fitted, &svg->body);
}

void wm_svg_text(wm_svg *svg, wm_ink ink, wm_point at, wm_align align, const char *text)
{
    const double right = WM_SVG_WIDTH - at.x;
    const double rooms[] = {right, 2 * fmin(at.x, right), at.x};
    wm_svg_label(svg, (wm_lettering){ink, WM_FACE_PLAIN, align, rooms[align]}, at, text);
}

static void add_lines(wm_svg *svg, wm_ink ink, wm_face face, const char *text)
{
    const wm_lettering lettering = {ink, face, WM_ALIGN_START, WM_SVG_INNER_WIDTH};
    wm_buffer printable = printable_text(text);
    wm_buffer line = {0};
    const char *rest = wm_buffer_view(&printable);
    for (size_t count = 1; *rest; count++) {
        const size_t fitting = wm_drawn_length(face, rest, lettering.room);
        const size_t length = count < MOST_LINES ? wm_break_at_space(rest, fitting) : strlen(rest);
        wm_buffer_clear(&line);
        wm_buffer_add(&line, rest, length);
        svg->height += LINE_HEIGHT;
        wm_svg_label(svg, lettering, (wm_point){WM_SVG_MARGIN, svg->height - 6},
                     wm_buffer_view(&line));
        rest += length + strspn(rest + length, " ");
    }
    release(&printable, &svg->body);
    release(&line, &svg->body);
}

void wm_svg_heading(wm_svg *svg, const char *text)
{
    svg->height += ABOVE_HEADING;
    add_lines(svg, WM_INK_TEXT, WM_FACE_HEADING, text);
}

void wm_svg_caption(wm_svg *svg, const char *text)
{
    svg->height += ABOVE_CAPTION;
    add_lines(svg, WM_INK_FAINT, WM_FACE_PLAIN, text);
}

void wm_svg_append(wm_svg *svg, const wm_svg *part)
{
    add_number(&svg->body, "<g transform=\"translate(0 ", ceil(svg->height), ")\">\n");
    wm_buffer_printf(&svg->body, "%s</g>\n", wm_buffer_view(&part->body));
    svg->height = ceil(svg->height) + part->height + WM_SVG_MARGIN / 2.0;
}

static void add_inks(wm_buffer *out, bool dark)
{
    for (int ink = 0; ink < WM_INK_COUNT; ink++)
        if (!dark || strcmp(colours[ink][0], colours[ink][1]) != 0)
            wm_buffer_printf(out, ".warpmem .f%d{fill:%s}.warpmem .s%d{stroke:%s}\n", ink,
                             colours[ink][dark], ink, colours[ink][dark]);
}

/* Each rule names our class, so that none reaches a page into which a picture is pasted. */
void wm_svg_add_styles(wm_buffer *out)
{
    wm_buffer_text(out, ".warpmem rect{shape-rendering:crispEdges}.warpmem polyline{fill:none}\n");
    add_inks(out, false);
    wm_buffer_text(out, "@media (prefers-color-scheme:dark){\n");
    add_inks(out, true);
    wm_buffer_text(out, "}\n");
}

static void write_picture(const wm_svg *svg, const char *title, bool with_styles, wm_buffer *out)
{
    const uint32_t height = (uint32_t)ceil(svg->height) + WM_SVG_MARGIN;
    wm_buffer printable = printable_text(title);
    wm_buffer_printf(out,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                     "viewBox=\"0 0 %d %u\" role=\"img\" " WM_SVG_SIGNATURE
                     " font-family=\"Helvetica,Arial,sans-serif\" font-size=\"12\">\n<title>",
                     WM_SVG_WIDTH, height, WM_SVG_WIDTH, height);
    add_escaped(out, wm_buffer_view(&printable));
    wm_buffer_text(out, "</title>\n");
    if (with_styles) {
        wm_buffer_text(out, "<style>\n");
        wm_svg_add_styles(out);
        wm_buffer_text(out, "</style>\n");
    }
    wm_buffer_printf(out, "<rect class=\"f%d\" width=\"100%%\" height=\"100%%\"/>\n%s</svg>\n",
                     WM_INK_PAPER, wm_buffer_view(&svg->body));
    out->failed |= svg->body.failed;
    release(&printable, out);
}

void wm_svg_write_inline(const wm_svg *svg, const char *title, wm_buffer *out)
{
    write_picture(svg, title, false, out);
}

void wm_svg_write(const wm_svg *svg, const char *title, wm_buffer *out)
{
    write_picture(svg, title, true, out);
}
