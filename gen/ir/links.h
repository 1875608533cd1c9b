/* Registers and memories are both *things* that instructions read and write. This keeps a list of
 * instructions for each. */
#ifndef WM_GEN_IR_LINKS_H
#define WM_GEN_IR_LINKS_H

#include "gen/ir/program.h"

typedef struct {
    uint32_t instr;
    uint32_t next; /* a link's number; 0 ends a list */
} wm_link;

typedef struct {
    uint32_t *first; /* by thing */
    wm_link *links;
    uint32_t count;
} wm_links;

/* A register's thing is its own number. */
static inline uint32_t wm_memory_thing(const wm_program *program, uint32_t memory)
{
    return (uint32_t)program->registers.count + memory;
}

static inline size_t wm_thing_count(const wm_program *program)
{
    return program->registers.count + program->memories.count;
}

/* Each instruction may be on `lists_each` lists. False if memory runs out. */
static inline bool wm_links_start(wm_links *links, const wm_program *program, size_t lists_each,
                                  wm_arena *arena)
{
    *links = (wm_links){
        .first = wm_arena_alloc(arena, wm_thing_count(program), sizeof(uint32_t)),
        .links = wm_arena_alloc(arena, lists_each * program->instrs.count + 1, sizeof(wm_link))};
    return links->first && links->links;
}

static inline void wm_links_add(wm_links *links, uint32_t thing, uint32_t instr)
{
    links->links[++links->count] = (wm_link){instr, links->first[thing]};
    links->first[thing] = links->count;
}

#endif
