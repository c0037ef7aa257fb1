name: Release

# A tag such as v0.2.0 makes a draft of that release. Run by hand, it only builds and tries the bundles.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  command:
    strategy:
      matrix:
        include:
          # The command needs a glibc as new as its builder's, and the runner's own is too new.
          - {system: linux-x86_64, runner: ubuntu-24.04, container: "rust:1.95-bookworm"}
          - {system: macos-arm64, runner: macos-15}
          - {system: macos-x86_64, runner: macos-15-intel}
          # Otherwise it needs Visual C++'s runtime, which Windows does not come with.
          - {system: windows-x86_64, runner: windows-2025, rustflags: -Ctarget-feature=+crt-static}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: cargo +1.95 install --locked --path infra/cli --root built
      - uses: actions/upload-artifact@v5
        with:
          name: command-${{ matrix.system }}
          path: built/bin
          if-no-files-found: error

  # One job makes them all, so that every system's bundle has the same functions.
  bundles:
    needs: command
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v6
        with:
          pattern: command-*
          path: target/commands
      - name: Make the bundles
        run: |
          source .ci/env
          use_python aws
          for folder in target/commands/*; do
            infra/bundle "${folder##*/command-}" "$folder"/wellspring*
          done
      - name: Follow the tutorial from the Linux bundle, to an emulator of AWS
        run: WELLSPRING_BUNDLE=$(echo "$PWD"/target/bundle/*-linux-x86_64.zip) bash .ci/deploy -k tutorial
      - uses: actions/upload-artifact@v5
        with:
          name: bundles
          path: target/bundle
          if-no-files-found: error

  play:
    needs: bundles
    strategy:
      matrix:
        include:
          - {system: linux-x86_64, runner: ubuntu-24.04}
          - {system: macos-arm64, runner: macos-15}
          - {system: macos-x86_64, runner: macos-15-intel}
          - {system: windows-x86_64, runner: windows-2025}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: bundles
      - name: Make a game, and play it
        env:
          SYSTEM: ${{ matrix.system }}
        run: |
          unzip -q wellspring-*-"$SYSTEM".zip
          cd wellspring-*/
          ./wellspring new game --from blank
          ./wellspring serve --rules game/game.toml &
          trap 'kill $!' EXIT
          api=http://127.0.0.1:8080/v1
          token=$(curl -fsS --retry 20 --retry-connrefused -X POST $api/sign-in | jq -j .accessToken)
          curl -fsS $api/play -H "Authorization: Bearer $token" \
            -d '{"commands": [{"type": "do", "action": "trees"}]}' |
            jq -e '.game.resources.trees.amount == "1"'

  draft:
    if: github.ref_type == 'tag'
    needs: play
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: bundles
      # The zips are named by the version in Cargo.toml, so a tag that differs finds none, and fails.
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum wellspring-"${GITHUB_REF_NAME#v}"-*.zip >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag \
            --generate-notes wellspring-*.zip SHA256SUMS
