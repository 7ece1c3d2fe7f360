name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # Ubuntu has no package of the headless shell, and the runner comes with Chrome.
      WEBTOOLS_TEST_BROWSER: google-chrome
    strategy:
      fail-fast: false
      matrix:
        include:
          - command: .ci/run
          - command: cargo xtask features
          - command: cargo xtask install --from packages --from git
          - command: cargo xtask compat
          - command: cargo xtask licenses
            tool: cargo-deny
    steps:
      - uses: actions/checkout@v5
        with:
          # Cargo cannot install from a shallow clone's URL.
          fetch-depth: 0
          persist-credentials: false
      - name: Install the oldest supported Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup default "$version"
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ strategy.job-index }}
      - if: matrix.tool
        uses: taiki-e/install-action@v2
        with:
          tool: ${{ matrix.tool }}
      - if: matrix.command == '.ci/run'
        run: |
          sudo apt-get update && sudo apt-get install -y --no-install-recommends redis-server tesseract-ocr
          GOBIN="$HOME/.cargo/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: ${{ matrix.command }}
