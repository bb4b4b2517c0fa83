name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the API is compared with the release's commit
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable # the tools need a later Go than the library does
          cache-dependency-path: "**/go.sum"
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome # the runner has it, and Ubuntu's chromium is a snap
