#!/usr/bin/env bash
# An installed tree, once moved, runs and links by CMake and by pkg-config. Takes the build folder.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname -- "$0")/common.sh"

cmake --install "$1" --prefix "$work/first" >/dev/null
prefix=$work/moved
mv first "$prefix"
libraries=$(dirname -- "$(find "$prefix" -name libwarpmem.a)")
! grep -rF -e "$root" -e "$work" "$libraries"/{cmake,pkgconfig} || fail 'a path would not travel'

expect_main_job "$prefix/bin/warpmem"
if [[ -e $1/libwarpmem-record.so ]]; then
    # It gets as far as running the program.
    "$prefix/bin/warpmem" record -o none.wmt -- true 2>message || true
    grep -q 'launched no kernel' message || fail "record said: $(cat message)"
    ! ldd "$libraries/warpmem/libwarpmem-record.so" | grep 'libsanitizer.*not found' || exit 1
fi

symbols() {
    nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}
expect_same libwarpmem.so "$(symbols --dynamic "$libraries/libwarpmem.so")" "$(public_functions)"
expect_same libwarpmem.a "$(symbols --extern-only "$libraries/libwarpmem.a")" "$(public_functions)"

cmake -S "$root/examples/embed" -B by-cmake "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
cmake --build by-cmake
expect_example_runs by-cmake/best_shape
expect_example_runs by-cmake/best_shape_static
[[ -s by-cmake/transpose.html ]] || fail 'warpmem::cli wrote no report'
[[ $(readelf -d by-cmake/best_shape) == *'[libwarpmem.so.0]'* ]] || fail 'the SONAME is not recorded'

need pkg-config
export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra shared < <(pkg-config --cflags --libs warpmem)
read -ra static < <(pkg-config --cflags --libs --static warpmem)
cc "$root/examples/embed/best_shape.c" "${shared[@]}" -o shared
cc "$root/examples/embed/best_shape.c" "${static[@]/#-lwarpmem/-l:libwarpmem.a}" -o static
LD_LIBRARY_PATH=$libraries expect_example_runs ./shared
expect_example_runs ./static
