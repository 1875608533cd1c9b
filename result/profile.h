/* What Nsight Compute measured, as far as warpmem has figures to set beside it. */
#ifndef WM_RESULT_PROFILE_H
#define WM_RESULT_PROFILE_H

#include "result/result.h"

#define WM_LSU(what, where) "l1tex__t_" what "_pipe_lsu_mem_" where ".sum"

/* X(ID, kind, name, its label on the details page or the source page, or NULL) */
#define WM_METRICS(X)                                                                             \
    X(TIME, TIME, "gpu__time_duration.sum", "Duration")                                           \
    X(LOAD_REQUESTS, COUNT, WM_LSU("requests", "global_op_ld"), NULL)                             \
    X(LOAD_SECTORS, COUNT, WM_LSU("sectors", "global_op_ld"), NULL)                               \
    X(LOAD_HITS, COUNT, WM_LSU("sectors", "global_op_ld_lookup_hit"), NULL)                       \
    X(STORE_REQUESTS, COUNT, WM_LSU("requests", "global_op_st"), NULL)                            \
    X(STORE_SECTORS, COUNT, WM_LSU("sectors", "global_op_st"), NULL)                              \
    X(ATOM_REQUESTS, COUNT, WM_LSU("requests", "global_op_atom"), NULL)                           \
    X(ATOM_SECTORS, COUNT, WM_LSU("sectors", "global_op_atom"), NULL)                             \
    X(RED_REQUESTS, COUNT, WM_LSU("requests", "global_op_red"), NULL)                             \
    X(RED_SECTORS, COUNT, WM_LSU("sectors", "global_op_red"), NULL)                               \
    X(LOCAL_LOAD_REQUESTS, COUNT, WM_LSU("requests", "local_op_ld"), NULL)                        \
    X(LOCAL_LOAD_SECTORS, COUNT, WM_LSU("sectors", "local_op_ld"), NULL)                          \
    X(LOCAL_STORE_REQUESTS, COUNT, WM_LSU("requests", "local_op_st"), NULL)                       \
    X(LOCAL_STORE_SECTORS, COUNT, WM_LSU("sectors", "local_op_st"), NULL)                         \
    X(LOAD_RATIO, RATIO, "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",  \
      NULL)                                                                                       \
    X(STORE_RATIO, RATIO, "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio", \
      NULL)                                                                                       \
    X(SECTORS, COUNT, "memory_l2_theoretical_sectors_global", "L2 Theoretical Sectors Global")    \
    X(IDEAL_SECTORS, COUNT, "memory_l2_theoretical_sectors_global_ideal",                         \
      "L2 Theoretical Sectors Global Ideal")                                                      \
    X(WAVEFRONTS, COUNT, "memory_l1_wavefronts_shared", "L1 Wavefronts Shared")                   \
    X(IDEAL_WAVEFRONTS, COUNT, "memory_l1_wavefronts_shared_ideal", "L1 Wavefronts Shared Ideal") \
    X(EXCESS_WAVEFRONTS, COUNT, "derived__memory_l1_wavefronts_shared_excessive",                 \
      "L1 Wavefronts Shared Excessive")                                                           \
    X(PIPE_WAVEFRONTS, COUNT, "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", NULL)             \
    X(PIPE_LOAD_WAVEFRONTS, COUNT, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", NULL)  \
    X(PIPE_STORE_WAVEFRONTS, COUNT, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", NULL) \
    X(CONFLICTS, COUNT, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", NULL)               \
    X(LOAD_CONFLICTS, COUNT, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", NULL)    \
    X(STORE_CONFLICTS, COUNT, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", NULL)   \
    X(SHARED_LOADS, COUNT, "smsp__inst_executed_op_shared_ld_pred_on_any.sum", NULL)              \
    X(SHARED_STORES, COUNT, "smsp__inst_executed_op_shared_st_pred_on_any.sum", NULL)             \
    X(SASS_SHARED_LOADS, COUNT, "smsp__sass_inst_executed_op_shared_ld.sum", NULL)                \
    X(SASS_SHARED_STORES, COUNT, "smsp__sass_inst_executed_op_shared_st.sum", NULL)               \
    X(L1_HIT_RATE, PERCENT, "l1tex__t_sector_pipe_lsu_mem_global_op_ld_hit_rate.pct", NULL)       \
    X(L2_READS, COUNT, "lts__t_sectors_srcunit_tex_op_read.sum", NULL)                            \
    X(L2_READ_HITS, COUNT, "lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum", NULL)             \
    X(L2_WRITES, COUNT, "lts__t_sectors_srcunit_tex_op_write.sum", NULL)                          \
    X(DRAM_READS, COUNT, "dram__sectors_read.sum", NULL)                                          \
    X(DRAM_WRITES, COUNT, "dram__sectors_write.sum", NULL)                                        \
    X(DRAM_READ_BYTES, COUNT, "dram__bytes_read.sum", NULL)                                       \
    X(DRAM_WRITE_BYTES, COUNT, "dram__bytes_write.sum", NULL)                                     \
    X(INSTRUCTIONS, COUNT, "smsp__inst_executed.sum", "Executed Instructions")                    \
    X(THREAD_INSTRUCTIONS, COUNT, "smsp__thread_inst_executed.sum", NULL)                         \
    X(OCCUPANCY, PERCENT, "sm__maximum_warps_per_active_cycle_pct", "Theoretical Occupancy")      \
    X(ACHIEVED_OCCUPANCY, PERCENT, "sm__warps_active.avg.pct_of_peak_sustained_active",           \
      "Achieved Occupancy")                                                                       \
    X(LIMIT_BLOCKS, COUNT, "launch__occupancy_limit_blocks", "Block Limit SM")                    \
    X(LIMIT_REGISTERS, COUNT, "launch__occupancy_limit_registers", "Block Limit Registers")       \
    X(LIMIT_SHARED, COUNT, "launch__occupancy_limit_shared_mem", "Block Limit Shared Mem")        \
    X(LIMIT_WARPS, COUNT, "launch__occupancy_limit_warps", "Block Limit Warps")                   \
    X(REGISTERS, COUNT, "launch__registers_per_thread", "Registers Per Thread")                   \
    X(STATIC_SHARED, COUNT, "launch__shared_mem_per_block_static",                                \
      "Static Shared Memory Per Block")                                                           \
    X(DYNAMIC_SHARED, COUNT, "launch__shared_mem_per_block_dynamic",                              \
      "Dynamic Shared Memory Per Block")                                                          \
    X(BLOCKS, COUNT, "launch__grid_size", "Grid Size")                                            \
    X(BLOCK_THREADS, COUNT, "launch__block_size", "Block Size")                                   \
    X(SMS, COUNT, "launch__sm_count", "# SMs")

#define WM_AS_METRIC(id, kind, name, label) WM_METRIC_##id,
typedef enum { WM_NO_METRIC, WM_METRICS(WM_AS_METRIC) WM_METRIC_COUNT } wm_metric;

typedef enum { WM_IS_COUNT, WM_IS_TIME, WM_IS_PERCENT, WM_IS_RATIO } wm_quantity;

typedef struct {
    wm_quantity quantity;
    const char *name, *label;
} wm_metric_info;

extern const wm_metric_info wm_metric_table[WM_METRIC_COUNT];

/* By name, by label or by "label (name)", in any letter case; else WM_NO_METRIC. */
wm_metric wm_metric_find(wm_span text);

typedef struct {
    bool given;
    double value; /* in nanoseconds, bytes or ones; 1 is 100% */
    double slack; /* how far off rounding may have put it */
} wm_reading;

typedef struct {
    wm_reading at[WM_METRIC_COUNT];
} wm_readings;

typedef struct {
    /* Each entry has a name, and a grid and a block if the export does. The source page gives it
     * sites: one for each line or instruction and space, with transactions and their ideal. The
     * GPU's name is the device's, or "". */
    wm_result *launches;
    WM_VECTOR(wm_readings) readings; /* for each entry */
} wm_profile;

void wm_profile_free(wm_profile *profile);

#endif
