#!/usr/bin/env bash
# The .deb has its files where Debian looks, names what it needs, and runs. Takes the build folder.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname -- "$0")/common.sh"

need cpack dpkg-deb dpkg-shlibdeps file
cpack --config "$1/CPackConfig.cmake" -B "$work" >log 2>&1 || fail "$(cat log)"
dpkg-deb --extract warpmem_*.deb unpacked

for path in include/warpmem.h share/man/man1/warpmem.1.gz share/zsh/vendor-completions/_warpmem \
    share/bash-completion/completions/warpmem share/doc/warpmem/{copyright,docs/commands.md}; do
    [[ -s unpacked/usr/$path ]] || fail "the package lacks $path"
done
depends=$(dpkg-deb --field warpmem_*.deb Depends)
for package in libc6 zlib1g liblzma5 libzstd1 libjansson4 libinih1 libstdc++6; do
    [[ $depends == *"$package ("* ]] || fail "$package is not among: $depends"
done
expect_main_job unpacked/usr/bin/warpmem
