/* Functions, in LLVM's IR, that copy or fill a fixed number of bytes with plain loads and stores.
 */
#ifndef WM_GEN_CUDA_TRANSFERS_H
#define WM_GEN_CUDA_TRANSFERS_H

#include "base/buffer.h"

enum { WM_TRANSFER_WIDEST = 16, WM_TRANSFER_MOST_PIECES = 256 };

typedef enum {
    WM_TRANSFER_FILL,
    WM_TRANSFER_COPY,
    /* Reads 16-byte pieces by words. A thread's own variable stays in registers only if it is read
     * in a way that can be cut to fit how it was written. */
    WM_TRANSFER_GATHER,
    WM_TRANSFER_KINDS
} wm_transfer_kind;

typedef struct {
    wm_transfer_kind kind;
    bool has_typed_pointers; /* before clang 15, a pointer has the type of what it points to */
    uint32_t width, pieces;
} wm_transfer;

/* The function takes the arguments of llvm.memset or llvm.memcpy. */
void wm_transfer_name(wm_transfer shape, wm_buffer *ir);
void wm_transfer_define(wm_transfer shape, wm_buffer *ir);

#endif
