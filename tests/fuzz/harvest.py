"""Makes a dictionary and more seeds for a fuzz target from the strings in our C sources.

usage: harvest.py TARGET DICTIONARY SEED_FOLDER
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LITERAL = rb'"((?:[^"\\\n]|\\.)*)"'
LONGEST_WORD, SHORTEST_SEED = 48, 24

# Each target's parser, whose short strings are its words, and its tests, whose long ones are seeds.
SOURCES = {
    "pattern": ("gen/pattern/parse/*", "tests/pattern/*.c"),
    "ptx": ("gen/ptx/*/*.c gen/ptx/lower/arithmetic/*", "tests/ptx/*.c"),
    "wmt": ("tests/fuzz/targets/wmt.c", ""),
    "accelsim": ("traces/accelsim/* traces/sass.c", "tests/traces/test_accelsim*"),
    "csv": ("traces/csv/* traces/event.h", "tests/traces/test_csv*"),
    "nvbit": ("traces/nvbit/* traces/sass.c", "tests/traces/test_nvbit.c"),
    "cutracer": ("traces/cutracer/* traces/sass.c", "tests/traces/test_cutracer.c"),
    "preset": ("analyzer/gpu*.[ch]", "tests/analyzer/test_presets.c"),
    "plan": ("api/batch/plan* api/option*", "tests/cli/test_plans.c"),
    "result": ("reports/json/* result/*.h", ""),
    "profile": ("api/profile/* result/profile.h", "tests/cli/test_diff_profile.c"),
    "small": ("api/option* gen/launch/* gen/ptx/launch/* base/names/* reports/check/keys.c", ""),
}

PTX_KERNEL = b""".version 8.7 .target sm_90a .address_size 64 %s
.visible .entry k(.param .u64 .ptr a, .param .u64 .ptr b, .param .u64 .ptr c) {
.reg .pred %%p<100>; .reg .b16 %%rs<100>; .reg .b32 %%r<100>; .reg .b64 %%rd<100>;
.reg .f32 %%f<100>; .reg .f64 %%fd<100>;
ld.param.u64 %%rd1, [a]; ld.param.u64 %%rd2, [b]; ld.param.u64 %%rd3, [c]; mov.u32 %%r1, %%tid.x;
mul.wide.u32 %%rd5, %%r1, 4; add.u64 %%rd4, %%rd1, %%rd5; add.u64 %%rd5, %%rd2, %%rd5;
%s
mad.wide.u32 %%rd99, %%r0, 4, %%rd3; st.global.u32 [%%rd99], %%r2; ret; }
"""
ACCELSIM_HEADER = b"-kernel name = k\n-grid dim = (1,1,1)\n-block dim = (32,1,1)\n\n"


def strings(globs: str) -> Iterator[bytes]:
    """Each run of string literals in the files, joined as the compiler would."""
    for path in sorted(path for glob in globs.split() for path in ROOT.glob(glob)):
        code = re.sub(rb"#include.*|'\\?\"'", b"", path.read_bytes())
        for run in re.finditer(rb"(?:%s[\s\\]*)+" % LITERAL, code):
            text = b"".join(re.findall(LITERAL, run[0]))
            yield text.decode("unicode_escape", "ignore").encode("latin-1", "ignore")


def spell_lanes(form: re.Match[bytes]) -> bytes:
    """As expand_lanes in tests/support/log_lines.c."""
    count, base, stride = (int(number, 0) for number in form[2].split())
    lanes = [base + lane * stride if lane < count else 0 for lane in range(32)]
    if form[1] == b"#":
        return str(lanes).replace(" ", "").encode()
    return b"".join(b"0x%016x " % address for address in lanes)


def complete(target: str, text: bytes) -> bytes:
    """Adds what a test's helpers put around its text."""
    if target == "ptx" and b".version" not in text:
        if b".entry" in text:
            return b".version 8.7 .target sm_90a .address_size 64\n" + text
        declarations, _, statements = text.rpartition(b"#")
        return PTX_KERNEL % (declarations, statements.replace(b"; ", b";\n"))
    if target == "accelsim" and b"-kernel" not in text:
        return ACCELSIM_HEADER + b"".join(b"0 0 0 0 %s \n" % line for line in text.splitlines())
    if target in ("nvbit", "cutracer"):
        return re.sub(rb"{([@#])(\w+ \w+ \w+)}", spell_lanes, text).replace(b"'", b'"')
    return text


def main(target: str, dictionary: str, folder: str) -> None:
    parser, tests = SOURCES[target]
    words = {word for word in strings(parser) if 0 < len(word) <= LONGEST_WORD}
    lines = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
    Path(dictionary).write_text("".join(f'"{line}"\n' for line in lines))
    for number, text in enumerate(strings(tests)):
        if len(text) >= SHORTEST_SEED and (b";" in text or b"\n" in text):
            Path(folder, f"test-{number}").write_bytes(complete(target, text))


if __name__ == "__main__":
    main(*sys.argv[1:])
