/* What buffers hold: zeros, random numbers, formulas, lists and files. */
#include <stdio.h>

#include "tests/support/bindings.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

static const wm_contents *contents_of(const bound_kernel *bound)
{
    return &bound->binder.buffers.items[bound->binder.buffers.count - 1].contents;
}

static void expect_contents(const char *argument, uint64_t size, uint64_t offset, uint32_t bytes,
                            uint64_t want)
{
    bound_kernel *bound = binding_of(ONE_POINTER_PTX, argument);
    EXPECT_EQUAL(argument, bound->binder.buffers.items[bound->binder.buffers.count - 1].bytes,
                 size);
    EXPECT_EQUAL(argument, contents_at(contents_of(bound), offset, bytes), want);
    EXPECT_EQUAL(argument, contents_of(bound)->is_assumed, false);
    free_binding(bound);
}

static void only_buf_assumes_zeros(void)
{
    bound_kernel *zeros = binding_of(ONE_POINTER_PTX, "buf:64");
    EXPECT_EQUAL("zero", contents_at(contents_of(zeros), 8, 8), 0);
    CU_ASSERT(contents_of(zeros)->is_assumed);
    free_binding(zeros);
    bound_kernel *unknown = binding_of(ONE_POINTER_PTX, "");
    CU_ASSERT(contents_of(unknown)->read == NULL);
    EXPECT_CONTAINS("advice", contents_of(unknown)->missing,
                    "--arg p=rand:COUNT:MOD or --arg p=file:PATH, or --arg p=buf");
    free_binding(unknown);
}

static void random_numbers_follow_the_stated_sequence(void)
{
    bound_kernel *narrow = binding_of(ONE_POINTER_PTX, "rand:600:1000");
    bound_kernel *wide = binding_of(ONE_POINTER_PTX, "rand:600:1000:i64");
    bound_kernel *real = binding_of(ONE_POINTER_PTX, "Rand:float:600:1000");
    uint64_t state = 1;
    for (uint64_t i = 0; i < 600; i++) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        const uint64_t number = (state >> 33) % 1000;
        const union {
            float value;
            uint32_t bits;
        } single = {(float)number};
        EXPECT_EQUAL("i32", contents_at(contents_of(narrow), 4 * i, 4), number);
        EXPECT_EQUAL("its second byte", contents_at(contents_of(narrow), 4 * i + 1, 1),
                     number >> 8);
        EXPECT_EQUAL("i64", contents_at(contents_of(wide), 8 * i, 8), number);
        EXPECT_EQUAL("f32", contents_at(contents_of(real), 4 * i, 4), single.bits);
    }
    EXPECT_EQUAL("size", wide->binder.buffers.items[0].bytes, 4800);
    free_binding(narrow);
    free_binding(wide);
    free_binding(real);
}

static void formulas_and_lists_are_read_across_elements(void)
{
    expect_contents("each:i32:4:10*i", 16, 4, 8, UINT64_C(20) << 32 | 10);
    expect_contents("each:4:i<2?-1:i", 16, 6, 4, 0x0002ffff);
    expect_contents("each:u8:3:i+1", 3, 1, 8, 0x0302);
    expect_contents("each:f64:2:i*0.5", 16, 8, 8, 0x3fe0000000000000);
    expect_contents("i16:[1, -2, 3]", 6, 1, 4, 0x03fffe00);
    expect_contents("[{i8:1, i32:2}, {i8:3, i32:4}]", 16, 8, 8, UINT64_C(4) << 32 | 3);
    expect_contents("[null, buf@4]", 16, 8, 8, wm_ptx_buffer_address(0) + 4);
}

static void write_npy(const char *path, uint8_t version, const char *header, size_t data_bytes)
{
    wm_buffer file = {0};
    const uint8_t start[] = {version, 0, (uint8_t)(strlen(header) + 3), 0, 0, 0};
    wm_buffer_text(&file, "\x93NUMPY");
    wm_buffer_add(&file, start, version == 1 ? 4 : 6);
    wm_buffer_printf(&file, "%s  \n", header);
    for (size_t i = 0; i < data_bytes; i++)
        wm_buffer_repeat(&file, (char)(i + 1), 1);
    write_bytes(path, file.bytes, file.length);
    wm_buffer_free(&file);
}

#define NPY(type, order, shape) \
    "{'descr': " type ", 'fortran_order': " order ", 'shape': " shape ", }"

static void files_are_raw_or_npy_by_content(void)
{
    write_bytes("a b@2x.bin", "\1\2\3\4\5", 5);
    expect_contents("file:a b@2x.bin", 5, 3, 4, 0x0504);
    expect_contents("FILE:a b@2x.bin@4", 5, 0, 1, 1);
    static const char *const headers[] = {
        NPY("'<i4'", "False", "(2, 3)"), NPY("'|u1'", "False", "(24,)"),
        NPY("'<i8'", "True", "(3L, 1L)"),
        "{\"shape\":(6,),\"fortran_order\":False,\"descr\":\"<f4\"}"};
    for (size_t i = 0; i < WM_ARRAY_LEN(headers); i++) {
        write_npy("array.data", (uint8_t)(1 + i % 3), headers[i], 24);
        expect_contents("file:array.data", 24, 20, 4, 0x18171615);
    }
    write_npy("scalar.npy", 1, NPY("'<i2'", "False", "()"), 2);
    expect_contents("file:scalar.npy", 2, 0, 2, 0x0201);
}

static void bad_files_are_refused_by_cause(void)
{
    static const struct {
        uint8_t version;
        const char *header, *cause;
    } cases[] = {
        {4, NPY("'<i4'", "False", "(6,)"), "bad.npy: this is .npy version 4"},
        {1, NPY("'>i4'", "False", "(6,)"), "big-endian"},
        {1, NPY("'<i4'", "True", "(2, 3)"), "Fortran order"},
        {1, NPY("'|O'", "False", "(3,)"), "'|O' is not one of numbers"},
        {1, NPY("[('a', '<i4')]", "False", "(6,)"), "structured"},
        {2, NPY("'<i4'", "False", "(7,)"), "promises 28 bytes of data, but 24 follow"},
        {1, NPY("'<i4'", "False", "(4294967296, 4294967296)"), "damaged"},
        {1, "{'descr': '<i4'}", "damaged"},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(cases); i++) {
        write_npy("bad.npy", cases[i].version, cases[i].header, 24);
        expect_binding_error(ONE_POINTER_PTX, "file:bad.npy", cases[i].cause);
    }
    write_npy("whole.npy", 2, NPY("'<i4'", "False", "(6,)"), 24);
    wm_buffer whole = read_file("whole.npy");
    for (size_t length = 0; length < whole.length; length++) {
        write_bytes("cut.npy", whole.bytes, length);
        expect_binding_error(ONE_POINTER_PTX, "file:cut.npy", "cut.npy");
    }
    wm_buffer_free(&whole);
    write_text("arrays.NPZ", "PK\3\4");
    write_text("numbers.csv", "1,2\r\n3,4\r\n");
    expect_binding_error(ONE_POINTER_PTX, "file:arrays.NPZ", "is an archive");
    expect_binding_error(ONE_POINTER_PTX, "file:numbers.csv", "holds numbers as text");
    expect_binding_error(ONE_POINTER_PTX, "file:missing", "missing: cannot open");
    expect_binding_error(ONE_POINTER_PTX, "file:.", "Is a directory");
    expect_binding_error(ONE_POINTER_PTX, "file:", "needs a path");
}

TEST_MAIN(TEST(only_buf_assumes_zeros), TEST(random_numbers_follow_the_stated_sequence),
          TEST(formulas_and_lists_are_read_across_elements), TEST(files_are_raw_or_npy_by_content),
          TEST(bad_files_are_refused_by_cause))
