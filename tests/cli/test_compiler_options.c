/* -D, -I and -std reach the compiler in each of their spellings. */
#include <sys/stat.h>

#include "tests/support/command_line.h"
#include "tests/support/compilers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#define LAUNCH "dump k.cu --compiler clang --regs 8 --grid 1 --block WIDTH "

static void compilers_spellings_work(void)
{
    need_compiler("clang");
    REQUIRE(mkdir("my headers", 0777) == 0, NULL);
    write_text("my headers/step.h",
               "#if defined(WIDE) && __cplusplus == 201402L\n#define STEP 16\n#endif\n");
    write_text("k.cu", "#include <step.h>\n"
                       "__global__ void k(char *out) { out[threadIdx.x * STEP * WIDTH] = 0; }\n");
    const char *joined = output_of(LAUNCH "-DWIDE -DWIDTH=2 '-Imy headers' -std=c++14");
    EXPECT_CONTAINS("two lanes, 32 bytes apart", joined, "00,0x400000000020,,");
    EXPECT_TEXT("apart", output_of(LAUNCH "-D WIDE -D WIDTH=2 -I 'my headers' --std c++14"),
                joined);
}

TEST_MAIN(TEST(compilers_spellings_work))
