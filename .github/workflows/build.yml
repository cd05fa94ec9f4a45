name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    name: Lint and test on Debian's Godot
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run

  scenes:
    name: Scenes on ${{ matrix.engine }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        # An empty tag is the newest release.
        include:
          - { engine: the oldest Redot, repository: Redot-Engine/redot-engine, tag: redot-4.3-stable }
          - { engine: the newest Redot, repository: Redot-Engine/redot-engine, tag: "" }
          - { engine: the oldest Godot, repository: godotengine/godot, tag: 4.3-stable }
          - { engine: the newest Godot, repository: godotengine/godot, tag: "" }
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - name: Install a virtual display and software renderers
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb mesa-vulkan-drivers libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2
      - name: Download the engine
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          REPOSITORY: ${{ matrix.repository }}
          TAG: ${{ matrix.tag }}
        run: |
          gh release download ${TAG:+"$TAG"} --repo "$REPOSITORY" --output engine.zip \
            --pattern '*stable_linux.x86_64.zip' --pattern '*stable_linux_x64.zip'
          unzip engine.zip -d engine
          program=$(find "$PWD/engine" -type f -size +20M -print -quit)
          chmod +x "$program"
          echo "REDOT_BIN=$program" >> "$GITHUB_ENV"
      - run: cargo xtask test headless/ rendered/

  library:
    name: Library for ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux runners, since a library needs at least the C library that it was built against.
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: windows, runner: windows-latest }
          - { platform: macos, runner: macos-latest }
          - { platform: android, runner: ubuntu-24.04 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - if: matrix.platform != 'macos' && matrix.platform != 'android'
        run: cargo xtask build
      - if: matrix.platform == 'macos'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --package quadland --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir -p addons/quadland/bin/macos
          lipo -create target/*-apple-darwin/release/libquadland.dylib -output addons/quadland/bin/macos/libquadland.dylib
      - if: matrix.platform == 'android'
        run: |
          rustup target add aarch64-linux-android x86_64-linux-android
          cargo install --locked cargo-ndk
          cargo ndk --target arm64-v8a --target x86_64 build --locked --release --package quadland
          install -D target/aarch64-linux-android/release/libquadland.so -t addons/quadland/bin/android.arm64
          install -D target/x86_64-linux-android/release/libquadland.so -t addons/quadland/bin/android.x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: addons/quadland/bin
          if-no-files-found: error

  package:
    name: One zip for every platform
    needs: library
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: addons/quadland/bin
          merge-multiple: true
      - run: cargo xtask package --prebuilt
      - uses: actions/upload-artifact@v4
        with:
          name: quadland
          path: target/quadland-*.zip
          if-no-files-found: error
