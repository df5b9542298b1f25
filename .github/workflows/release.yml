# Attaches the programs, wheels and npm packages to the GitHub release of a tag. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # The programs are named as `npm/build.mjs` wants them.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, program: items-linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, program: items-linux-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, program: items-darwin-x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, program: items-darwin-arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, program: items-win32-x64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: dist/${{ matrix.program }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      # Zig links against an old glibc, so that these run on old distributions too.
      - name: Build for Linux
        if: runner.os == 'Linux'
        run: |
          pip install 'maturin>=1,<2' cargo-zigbuild
          cargo zigbuild --locked --release --target "$TARGET.2.17" -p item-cli
          maturin build --locked --release --out dist --zig --compatibility manylinux2014
      - name: Build for macOS or Windows
        if: runner.os != 'Linux'
        env:
          # The program then needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          pip install 'maturin>=1,<2'
          cargo build --locked --release --target "$TARGET" -p item-cli
          maturin build --locked --release --out dist
      - run: cp "target/$TARGET/release/items$SUFFIX" "$PROGRAM"
        env:
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}

      - name: The program and the wheel work, and have the tag's version
        run: |
          pip install --no-index --no-deps dist/*.whl
          python -I -c 'import item_schema'
          for program in "$PROGRAM" items; do
            test "$("$program" --version)" = "items ${GITHUB_REF_NAME#v}"
            "$program" validate examples/remnant/payload.json
          done
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Pack for npm
        run: |
          files="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          node npm/build.mjs --out dist --from "$files" dist/items-*
      - name: Attach the files to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dist/*
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes-from-tag dist/*
          fi
