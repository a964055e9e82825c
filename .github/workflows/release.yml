name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

# The release stays a draft, which the action cannot download, until every binary is in it.
jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep --quiet --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          # These load a graphics driver, and so cannot be static. The image has an older C library than the runner.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, features: gpu, image: "ubuntu:22.04" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, features: gpu, image: "ubuntu:22.04" }
          - { os: macos-latest, target: x86_64-apple-darwin, features: gpu }
          - { os: macos-latest, target: aarch64-apple-darwin, features: gpu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe, features: gpu }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      FEATURES: ${{ matrix.features }}
      ARCHIVE: clonebot-${{ matrix.features && 'gpu-' || '' }}${{ matrix.target }}.tar.gz
      BINARY: clonebot${{ matrix.suffix }}
      # Left alone, these crates link to whatever copy of their library the runner has.
      LIBZ_SYS_STATIC: "1"
      LIBGIT2_NO_PKG_CONFIG: "1"
      AWS_LC_SYS_USE_SYSTEM: "0"
      # The Visual C++ runtime is no part of Windows.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: endsWith(matrix.target, '-musl')
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Build
        if: ${{ !matrix.image }}
        run: |
          rustup target add "$TARGET"
          cargo build --locked --release --target "$TARGET" --features "$FEATURES"
      - name: Build in the image, with the runner's Rust
        if: matrix.image
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          docker run --rm --volume "$PWD:/clonebot" --workdir /clonebot --volume "$(rustc --print sysroot):/rust:ro" \
            --env TARGET --env FEATURES --env LIBZ_SYS_STATIC --env LIBGIT2_NO_PKG_CONFIG --env AWS_LC_SYS_USE_SYSTEM \
            --env DEBIAN_FRONTEND=noninteractive "$IMAGE" bash -euc '
              apt-get update
              apt-get install --yes --no-install-recommends build-essential ca-certificates
              PATH=/rust/bin:$PATH cargo build --locked --release --target "$TARGET" --features "$FEATURES"'
      - name: Check and pack the binary
        run: |
          bash action/check-libraries.sh "$TARGET" "target/$TARGET/release/$BINARY"
          tar -czf "$ARCHIVE" LICENSE -C "target/$TARGET/release" "$BINARY"
          openssl dgst -sha256 -r "$ARCHIVE" >"$ARCHIVE.sha256"
      - run: gh release upload "$GITHUB_REF_NAME" "$ARCHIVE" "$ARCHIVE.sha256"
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Build the wheel
        if: ${{ !matrix.features }}
        run: |
          options=(--locked --release --target "$TARGET" --out wheels)
          # A static binary suits every Linux, but pip takes it only by its tags.
          [[ $TARGET != *-musl ]] || options+=(--compatibility manylinux_2_17 musllinux_1_2)
          pipx run maturin==1.17.3 build "${options[@]}"
          unzip -j wheels/*.whl "*.data/scripts/$BINARY" -d unpacked
          bash action/check-libraries.sh "$TARGET" "unpacked/$BINARY"
      - if: ${{ !matrix.features }}
        run: gh release upload "$GITHUB_REF_NAME" wheels/*.whl
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Pin the release in the launcher
        run: |
          mkdir assets
          cd assets
          gh release download "$GITHUB_REF_NAME" --pattern 'clonebot-*.tar.gz'
          rm clonebot-gpu-*
          bash ../action/stamp.sh "${GITHUB_REF_NAME#v}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download" \
            clonebot-*.tar.gz >clonebotw
          gh release upload "$GITHUB_REF_NAME" clonebotw --clobber
        env:
          GH_TOKEN: ${{ github.token }}
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
