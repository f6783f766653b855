name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # The compile-fail tests compare rustc's own wording, so they need one version.
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: .ci/run
