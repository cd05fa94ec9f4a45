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
      - uses: actions/checkout@v5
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
      - uses: actions/checkout@v5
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

  package:
    name: One zip for every platform
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: Swatinem/rust-cache@v2
      - name: Build for Android, with the runner's NDK
        run: |
          rustup target add aarch64-linux-android x86_64-linux-android
          cargo install --locked cargo-ndk
          cargo ndk --target arm64-v8a --target x86_64 build --locked --release --package quadland
          install -D target/aarch64-linux-android/release/libquadland.so -t addons/quadland/bin/android.arm64
          install -D target/x86_64-linux-android/release/libquadland.so -t addons/quadland/bin/android.x86_64
      - run: cargo xtask package --all-platforms
      - uses: actions/upload-artifact@v6
        with:
          name: quadland
          path: target/quadland-*.zip
          if-no-files-found: error
