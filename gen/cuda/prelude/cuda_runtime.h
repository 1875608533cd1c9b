/* What nvcc gives every file, for clang without the CUDA toolkit. Only device code is ever made, so
 * host functions are declared and no more. */
#pragma once

#include "warpmem/keywords.h"

#include "warpmem/vectors.h"

#include "warpmem/indices.h"
#include "warpmem/warps.h"
