/* uthash, set up so that it never exits. Include this in its place. */
#ifndef WM_BASE_HASH_H
#define WM_BASE_HASH_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Whether the HASH_ADD just made for `item` found the memory it needed. */
#define WM_HASH_ADDED(item) ((item)->hh.tbl != NULL)

#endif
