/* What nvcc gives every file, for clang without the CUDA toolkit. Only device code is ever made, so
 * host functions are declared and no more. */
#pragma once
/* Only a system header may give the device its own forms of what the C++ library defines. */
#pragma clang system_header

#include "warpmem/keywords.h"

#include "warpmem/vectors.h"

#include "warpmem/atomics.h"
#include "warpmem/indices.h"
#include "warpmem/integers.h"
#include "warpmem/memory.h"
#include "warpmem/warps.h"

/* Before the C++ library, whose own <cmath> would otherwise be taken for device code. */
#include "warpmem/reals.h"
#include "warpmem/rounding.h"
#include "warpmem/transcendentals.h"

#include "warpmem/libc.h"

#include "warpmem/runtime_types.h"

#include "warpmem/runtime_calls.h"
#include "warpmem/textures.h"
