#include "reports/svg/measure.h"

#include <string.h>

#include "base/unicode.h"

/* In ems of DejaVu Sans, which is wider than Arial, Helvetica and Segoe UI, rounded up by class. */
static double ems(wm_face face, wm_character c)
{
    static const struct {
        const char *letters;
        double ems;
    } classes[] = {{" ijlIJ.,'", 0.32},
                   {"ftr:;|!/\\()[]-", 0.42},
                   {"cksvxyz_*\"?`", 0.6},
                   {"w<>=+#&~^", 0.84},
                   {"mMW@%", 1}};
    if (c.code >= 0x80) /* may come from any font */
        return c.width > 1 ? 1.3 : c.width;
    if (face == WM_FACE_CODE)
        return 0.61;
    for (size_t i = 0; i < WM_ARRAY_LEN(classes); i++)
        if (strchr(classes[i].letters, (int)c.code))
            return classes[i].ems;
    return c.code >= 'A' && c.code <= 'Z' ? 0.79 : 0.64;
}

static double letter_width(wm_face face, wm_character c)
{
    /* The font's size, and 15% more for bold. */
    static const double pixels[WM_FACE_COUNT] = {12, 13.8, 10, 12, 17.25};
    return pixels[face] * ems(face, c);
}

double wm_drawn_width(wm_face face, const char *text)
{
    double width = 0;
    while (*text) {
        const wm_character c = wm_character_at(text);
        width += letter_width(face, c);
        text += c.length;
    }
    return width;
}

size_t wm_drawn_length(wm_face face, const char *text, double room)
{
    size_t length = 0;
    while (text[length]) {
        const wm_character c = wm_character_at(text + length);
        room -= letter_width(face, c);
        if (room < 0)
            break;
        length += c.length;
    }
    return length;
}

void wm_add_fitted(wm_buffer *out, wm_face face, const char *text, double room)
{
    const double width = wm_drawn_width(face, text);
    if (width <= room) {
        wm_buffer_text(out, text);
        return;
    }
    const double left = room - wm_drawn_width(face, "...");
    wm_buffer_add(out, text, wm_drawn_length(face, text, face == WM_FACE_CODE ? left : left / 2));
    wm_buffer_text(out, "...");
    if (face == WM_FACE_CODE)
        return;
    text += wm_drawn_length(face, text, width - left / 2);
    wm_buffer_text(out, *text ? text + wm_character_at(text).length : "");
}
