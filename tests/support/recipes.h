/* Inputs of any size, from a recipe: a text in which each part between backticks stands `count`
 * times. In such a part, ~ is its number from 0 and ^ the next number. $ is `count` anywhere.
 *
 *     "`a~ `= $"  with a count of 3 gives  "a0 a1 a2 = 3" */
#ifndef WM_TESTS_RECIPES_H
#define WM_TESTS_RECIPES_H

#include "base/buffer.h"

/* The start and the end of a PTX kernel. %rd1 is an address for each thread, and %p1 is false. */
#define PTX_MODULE ".version 7.0\n.target sm_80\n.address_size 64\n"
#define PTX_ENTRY(name)                                                                        \
    ".visible .entry " name "(.param .u64 p) {\n.reg .b32 %r<4>; .reg .b64 %rd<4>;\n"          \
    ".reg .pred %p1; ld.param.u64 %rd1, [p]; mov.u32 %r1, %tid.x; setp.eq.u32 %p1, %r1, 99;\n" \
    "mul.wide.u32 %rd2, %r1, 8; add.s64 %rd1, %rd1, %rd2;\n"
#define PTX_END "st.global.u32 [%rd1], %r1;\nret;\n}\n"

/* Traces of one warp, whose lane 0 loads a word. */
#define CSV_HEADER "space,op,width,lane0"
#define CSV_ROW "global,load,4,4096"
#define ACCELSIM_HEADER(grid) \
    "-kernel name = k\n-grid dim = (" grid ",1,1)\n-block dim = (32,1,1)\n"
#define ACCELSIM_LOAD "00000001 1 R2 LDG.E 1 R2 4 2 0x1000\n"
#define TIMES_31(text) \
    TIMES_5(text) TIMES_5(text) TIMES_5(text) TIMES_5(text) TIMES_5(text) TIMES_5(text) text
#define TIMES_5(text) text text text text text
#define NVBIT_LAUNCH(id)                                              \
    "MEMTRACE: CTX 0x1 - LAUNCH - Kernel name k - grid launch id " id \
    " - grid size 1,1,1 - block size 32,1,1 - nregs 16 - shmem 0\n"
#define NVBIT_LOAD(id, more)                                                            \
    "MEMTRACE: CTX 0x1 - grid_launch_id " id " - CTA 0,0,0 - warp 5 - " more "LDG.E - " \
    "0x0000000000001000" TIMES_31(" 0x0000000000000000") "\n"
#define CUTRACER_LOAD(id, pc)                                                             \
    "{\"type\":\"mem_addr_trace\",\"cta\":[0,0,0],\"ctx\":\"0x1\",\"grid_launch_id\":" id \
    ",\"warp\":0,\"pc\":" pc                                                              \
    ",\"sass\":\"LDG.E R4, [R2] ;\",\"addrs\":[4096" TIMES_31(",0") "]}\n"

/* The caller frees it. */
wm_buffer follow_recipe(const char *recipe, uint64_t count);
void write_recipe(const char *path, const char *recipe, uint64_t count);

#endif
