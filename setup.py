"""Puts libwarpmem into the wheel of python/warpmem. docs/python.md says how to install it."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
BUILD = "build-python"  # setuptools would share build/ with CMake
LIBRARY = "libwarpmem.so"
# Empty to build the library, the path of one to copy, or "system" to load the installed one.
GIVEN = os.environ.get("WARPMEM_LIBRARY", "")


def project_version() -> str:
    found = re.search(r"project\(warpmem VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert found
    return found[1]


def build_library() -> Path:
    folder = ROOT / BUILD
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    try:
        subprocess.run(["cmake", "-S", ROOT, "-B", folder], check=True)
        subprocess.run(
            ["cmake", "--build", folder, "--target", "warpmem_shared", "--parallel", jobs],
            check=True,
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"cannot build {LIBRARY}: {error}\n"
            "scripts/install-packages installs what that needs. Or set WARPMEM_LIBRARY to the "
            "path of a built library, or to 'system' for an installed one."
        ) from None
    return folder / LIBRARY


class BuildWithLibrary(build_py):
    def run(self) -> None:
        if GIVEN not in ("", "system") and not Path(GIVEN).is_file():
            raise SystemExit(f"WARPMEM_LIBRARY is {GIVEN}, which is neither a file nor 'system'")
        super().run()
        folder = ROOT / "python" if self.editable_mode else Path(self.build_lib)
        bundled = folder / "warpmem" / LIBRARY
        bundled.unlink(missing_ok=True)  # an earlier build's
        if GIVEN != "system":
            shutil.copy(GIVEN or build_library(), bundled)


# ctypes ties the wheel to a processor, but to no version of Python.
platform = "any" if GIVEN == "system" else sysconfig.get_platform()
setup(
    version=project_version(),
    cmdclass={"build_py": BuildWithLibrary},
    options={"build": {"build_base": BUILD}, "bdist_wheel": {"plat_name": platform}},
)
