"""Workloads that are small enough to work out by hand."""

from warpmem import Source

# One warp. A stride of s floats takes min(4 s, 32) sectors.
STRIDED = Source("param stride = 1;\nglobal float a[4096];\nload a[stride * threadIdx.x];\n")

# One warp down a column: 32 wavefronts, or 1 when rows are padded to an odd length.
COLUMN = Source("param pad = 0;\nshared float t[32][32 + pad];\nload t[threadIdx.x][0];\n")

# Each thread loads an index, and then the float that it names.
GATHER = Source(
    """.version 7.0
.target sm_80
.address_size 64
.visible .entry gather(.param .u64 index, .param .u64 data, .param .u64 out)
{
    .reg .b32 %r<4>;
    .reg .b64 %rd<7>;
    ld.param.u64 %rd1, [index];
    ld.param.u64 %rd2, [data];
    mov.u32 %r1, %tid.x;
    mul.wide.u32 %rd3, %r1, 4;
    add.s64 %rd4, %rd1, %rd3;
    ld.global.u32 %r2, [%rd4];
    mul.wide.u32 %rd5, %r2, 4;
    add.s64 %rd6, %rd2, %rd5;
    ld.global.u32 %r3, [%rd6];
    ld.param.u64 %rd0, [out];
    st.global.u32 [%rd0], %r3;
    ret;
}
""",
    "gather.ptx",
)
