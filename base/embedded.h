/* Files that the build compiles into the library. */
#ifndef WM_BASE_EMBEDDED_H
#define WM_BASE_EMBEDDED_H

typedef struct {
    const char *name; /* the file's without its ending, or its path; NULL ends a table */
    const char *text;
} wm_embedded_file;

/* The file of this name in any letter case, or NULL. */
const wm_embedded_file *wm_embedded_find(const wm_embedded_file *table, const char *name);

#endif
