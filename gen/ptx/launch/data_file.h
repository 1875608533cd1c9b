/* The files that arguments name: raw bytes, or NumPy's .npy. A regular file is mapped, so only what
 * a kernel needs is ever read. */
#ifndef WM_GEN_PTX_LAUNCH_DATA_FILE_H
#define WM_GEN_PTX_LAUNCH_DATA_FILE_H

#include "gen/ptx/launch/argument.h"

typedef struct {
    const char *path;
    wm_span data;
    wm_ptx_type type; /* of a .npy file's elements, if they have one of ours */
    void *memory;
    size_t mapped_bytes; /* 0 if `memory` is from malloc */
} wm_data_file;

typedef WM_VECTOR(wm_data_file) wm_data_files;

/* Opens those files of the form that are not yet open. The form has to outlive them. */
wm_status wm_data_files_add(wm_data_files *files, const wm_form *form, wm_error *err);
const wm_data_file *wm_data_files_find(const wm_data_files *files, const char *path);
void wm_data_files_free(wm_data_files *files);

/* If the file is a .npy one, narrows its data to the array's. */
wm_status wm_npy_unwrap(wm_data_file *file, wm_error *err);

#endif
