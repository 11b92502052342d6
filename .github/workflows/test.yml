name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The tests drive Debian's programs, some of which Ubuntu lacks or has only as snaps.
  linux:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      # The .deb is installed into an overlay of the system, which takes mounts.
      options: --init --privileged
    timeout-minutes: 90
    env:
      # With this, the container tests use the runner's own Docker engine.
      TANDEM_TEST_IMAGE: debian:stable-slim
    steps:
      - uses: actions/checkout@v4
        with:
          # One install clones the checkout.
          fetch-depth: 0
      - run: git config --system safe.directory '*'
      # Set-up uses it to fetch the test programs that Debian lacks.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: packages-linux
          path: dist/*.deb
          if-no-files-found: error
      - run: npm test
      - run: npm run test:install
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results

  # `npm test` needs Debian's programs and /proc. The doctor starts the packaged services, and uses a shared shell.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    env:
      # Or electron-builder would not sign a pull request's app, even ad hoc. This job has no certificate.
      CSC_FOR_PULL_REQUEST: 'true'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm run package
      - run: codesign --verify --deep --strict dist/mac*/Tandem.app
      - run: dist/mac-arm64/Tandem.app/Contents/Resources/bin/tandem doctor
      - uses: actions/upload-artifact@v4
        with:
          name: packages-macos
          path: |
            dist/*.dmg
            dist/*.zip
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm run package
      - run: dist\win-unpacked\resources\bin\tandem.cmd doctor
        shell: cmd
      - run: npm run test:windows
      - uses: actions/upload-artifact@v4
        with:
          name: packages-windows
          path: |
            dist/*.exe
            dist/*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes 'See CHANGELOG.md.'
        env:
          GH_TOKEN: ${{ github.token }}
