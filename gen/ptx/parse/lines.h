/* Line information: gathered from .file and .loc, and at the end made into locations. */
#ifndef WM_GEN_PTX_PARSE_LINES_H
#define WM_GEN_PTX_PARSE_LINES_H

#include "gen/ptx/parse/parser.h"

typedef struct {
    const char *path;   /* NULL while only a .loc has named it */
    uint32_t first_use; /* the line of the PTX */
    bool is_name_only;  /* a comment named it, without its folder */
    bool is_library;
} wm_ptx_file;

/* A place in a source, and where its code was inlined. */
typedef struct {
    uint32_t file, line;
    uint32_t caller; /* an earlier frame, or WM_NONE */
} wm_ptx_frame;

/* Until they are located, the `location` of each instruction is a frame or WM_NONE. */
typedef struct {
    uint32_t function;
    wm_ptx_instr *instrs;
    uint32_t first_frame;
} wm_ptx_unlocated;

typedef enum {
    WM_PTX_FILE_BY_NUMBER,
    WM_PTX_FILE_BY_NAME,
    WM_PTX_FRAME_BY_PLACE,
    WM_PTX_FILE_BY_PATH,
    WM_PTX_SHOWN_FILE_BY_ENDING,
    WM_PTX_LOCATION_BY_PLACE,
    WM_PTX_TABLE_COUNT
} wm_ptx_table;

struct wm_ptx_lines {
    WM_VECTOR(wm_ptx_file) files;
    WM_VECTOR(wm_ptx_frame) frames;
    WM_VECTOR(wm_ptx_unlocated) functions;
    struct wm_ptx_numbered *tables[WM_PTX_TABLE_COUNT];
    uint32_t frame, first_frame; /* in the function being read */
};

/* lines.c */

wm_ptx_lines *wm_ptx_lines_make(void);
void wm_ptx_lines_free(wm_ptx_lines *lines);

void wm_ptx_read_file(wm_ptx_parser *p); /* after .file */
void wm_ptx_read_loc(wm_ptx_parser *p);  /* at .loc */
void wm_ptx_lines_start_function(wm_ptx_lines *lines);
void wm_ptx_lines_end_function(wm_ptx_parser *p, wm_ptx_instr *instrs);
bool wm_ptx_lines_name_python(const wm_ptx_lines *lines);

/* The number that `table` keeps for `key`; WM_NONE at first. NULL on failure. */
uint32_t *wm_ptx_lines_number(wm_ptx_parser *p, wm_ptx_table table, const void *key, size_t bytes);

/* locate.c */

/* Gives every function and instruction its location. `text` is the PTX. */
void wm_ptx_lines_locate(wm_ptx_parser *p, wm_span text);

#endif
