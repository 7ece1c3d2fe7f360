name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # A Linux binary needs the glibc that it was built with, so these are the oldest runners.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - if: runner.os == 'Windows'
        name: Install the assembler that aws-lc needs
        run: choco install nasm && echo 'C:\Program Files\NASM' >> "$GITHUB_PATH"
      - run: cargo +stable xtask install --from wheel --from npm
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/prebuilt
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      # Both registries take this workflow's identity in place of a token.
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: mkdir wheels && cp built/*/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true
      - name: Publish each platform's npm package, and then the one that requires them
        run: |
          shopt -s extglob
          for package in ./built/*/*-@(linux|darwin|win32)-*.tgz ./built/ubuntu-22.04/!(*-linux-*).tgz; do
            npm publish --access public "$package"
          done
