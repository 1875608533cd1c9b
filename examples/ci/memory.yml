# A GitHub Actions workflow for the project beside this file. Copy it to .github/workflows/, and set
# the variable WARPMEM_REPOSITORY to the OWNER/NAME that holds warpmem. It needs no GPU.
name: Memory accesses

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.WARPMEM_REPOSITORY }}
          path: .warpmem

      - name: Build warpmem
        run: |
          .warpmem/scripts/install-packages build
          sudo apt-get install -y clang
          cmake -S .warpmem -B .warpmem/build
          cmake --build .warpmem/build --target warpmem --parallel "$(nproc)"

      - name: Check the kernels
        run: |
          cmake -S . -B build -DWARPMEM="$PWD/.warpmem/build/warpmem"
          ctest --test-dir build --label-regex memory --no-tests=error --output-on-failure

      # Also after a failed check, which is when there is something to show.
      - name: Upload the findings to code scanning
        if: ${{ !cancelled() && hashFiles('build/sarif/transpose.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: build/sarif/transpose.sarif
          category: warpmem-transpose
