/* Draws SVG, in pixels from the top left. A picture brings its own background, and follows the
 * reader's choice of light or dark. A zeroed one is empty; running out of memory is remembered. */
#ifndef WM_REPORTS_SVG_H
#define WM_REPORTS_SVG_H

#include "reports/svg/measure.h"

/* In the first line of each of our files, to tell them from the user's own. */
#define WM_SVG_SIGNATURE "class=\"warpmem\""

enum {
    WM_SVG_WIDTH = 960,
    WM_SVG_MARGIN = 16,
    WM_SVG_INNER_WIDTH = WM_SVG_WIDTH - 2 * WM_SVG_MARGIN
};

/* X(id, on a light page, on a dark one). The four colours differ in lightness too, and stay apart
 * in the common kinds of colour blindness. The heats grow darker step by step on either page. */
#define WM_INKS(X)                  \
    X(PAPER, "#ffffff", "#0d1117")  \
    X(TEXT, "#1f2328", "#e6edf3")   \
    X(FAINT, "#59636e", "#9198a1")  \
    X(GRID, "#d1d9e0", "#30363d")   \
    X(GREEN, "#007a5a", "#4fe0b0")  \
    X(ORANGE, "#e69f00", "#e69f00") \
    X(BLUE, "#9ccff0", "#2a5f8f")   \
    X(WINE, "#7a1450", "#d0609a")   \
    X(STEEL, "#2f74b5", "#3d85c6")  \
    X(SHADE, "#f1f4f7", "#1a2029")  \
    X(BLACK, "#0d1117", "#0d1117")  \
    X(WHITE, "#ffffff", "#ffffff")  \
    X(HEAT_1, "#f9ec6e", "#f9ec6e") \
    X(HEAT_2, "#addc68", "#addc68") \
    X(HEAT_3, "#5fc08b", "#5fc08b") \
    X(HEAT_4, "#3a9ca0", "#3a9ca0") \
    X(HEAT_5, "#33678e", "#33678e") \
    X(HEAT_6, "#443a7c", "#443a7c")

#define WM_AS_INK(id, light, dark) WM_INK_##id,
typedef enum { WM_INKS(WM_AS_INK) WM_INK_COUNT } wm_ink;

typedef enum { WM_ALIGN_START, WM_ALIGN_MIDDLE, WM_ALIGN_END } wm_align;

typedef struct {
    double x, y;
} wm_point;

typedef struct {
    double x, y, width, height;
} wm_box;

typedef struct {
    wm_buffer body;
    double height; /* so far: the next part goes here */
} wm_svg;

void wm_svg_box(wm_svg *svg, wm_ink ink, wm_box box);
/* The outline of a box, which lies inside it. */
void wm_svg_frame(wm_svg *svg, wm_ink ink, wm_box box, double thickness, bool dashed);
void wm_svg_dot(wm_svg *svg, wm_ink ink, wm_point centre, double radius);
void wm_svg_line(wm_svg *svg, wm_ink ink, double thickness, const wm_point *points, size_t count);
/* Texts may hold any bytes, and a document's marks. `at` is on the baseline. */
void wm_svg_text(wm_svg *svg, wm_ink ink, wm_point at, wm_align align, const char *text);

typedef struct {
    wm_ink ink;
    wm_face face;
    wm_align align;
    double room; /* in pixels; a longer text is shortened */
} wm_lettering;

void wm_svg_label(wm_svg *svg, wm_lettering lettering, wm_point at, const char *text);
/* These take as many lines as they need, at the bottom. */
void wm_svg_heading(wm_svg *svg, const char *text);
void wm_svg_caption(wm_svg *svg, const char *text);

/* Copies another picture to the bottom of this one. */
void wm_svg_append(wm_svg *svg, const wm_svg *part);

/* A page has the styles once, and then any number of pictures. */
void wm_svg_add_styles(wm_buffer *out);
void wm_svg_write_inline(const wm_svg *svg, const char *title, wm_buffer *out);

/* Appends the whole file to `out`. */
void wm_svg_write(const wm_svg *svg, const char *title, wm_buffer *out);

#endif
