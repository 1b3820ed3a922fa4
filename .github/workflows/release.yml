name: Release

# A tag makes a draft release. A run by hand only builds and tries the packages.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The image's glibc is the newest that the Linux packages can come to need.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check the tag against Cargo.toml
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid deskhand | sed 's/.*[#@]//')"
      - run: cargo fetch --locked
      - run: cargo xtask dist --repository "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: target/dist
          if-no-files-found: error

  windows:
    name: Start the cross-compiled program on Windows
    needs: build
    runs-on: windows-latest
    timeout-minutes: 15
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install --no-index ./*-win_amd64.whl
      - run: deskhand call Snapshot

  windows-arm64:
    name: Build and start the program for Windows on ARM64
    runs-on: windows-11-arm
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup default 1.95
      - run: cargo build --locked --release --target aarch64-pc-windows-msvc
        env:
          RUSTFLAGS: -Ctarget-feature=+crt-static
      - run: target/aarch64-pc-windows-msvc/release/deskhand.exe call Snapshot
      - uses: actions/upload-artifact@v7
        with:
          name: windows-arm64
          path: target/aarch64-pc-windows-msvc/release/deskhand.exe
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [build, windows, windows-arm64]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - uses: actions/download-artifact@v7
        with:
          name: windows-arm64
      - name: Add the program for ARM64
        run: |
          archive="deskhand-${GITHUB_REF_NAME#v}-windows-aarch64.zip"
          unzip -q ./*-windows-x86_64.zip -d unpacked
          mv unpacked/* "${archive%.zip}"
          mv deskhand.exe "${archive%.zip}"
          zip -q --recurse-paths --move "$archive" "${archive%.zip}"
          rmdir unpacked
          sha256sum "$archive" >> SHA256SUMS
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
