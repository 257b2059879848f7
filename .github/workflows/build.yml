name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  QT_LIBRARIES: >-
    libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ./run.sh lint
      - run: .ci/check-wheel

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.x"] # the oldest, and the newest
        include:
          # There, Qt finds no fonts without a screen.
          - os: windows-latest
            platform: windows
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      PLAYGROUND_TEST_PLATFORM: ${{ matrix.platform || 'offscreen' }}
      OPENBLAS_NUM_THREADS: 1
      # On one real screen, tests would take the focus from each other.
      PROCESSES: ${{ matrix.platform && '0' || 'auto' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <<<"$QT_LIBRARIES"
      - if: runner.os == 'Windows'
        shell: pwsh
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest -q --all -n "$PROCESSES"

  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux package needs a glibc as new as the one that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y <<<"$QT_LIBRARIES xvfb libxkbcommon-x11-0
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python -m pip install --editable ".[package]"
      - run: python packaging/build.py

      - name: Install, check and remove (Linux)
        if: runner.os == 'Linux'
        run: |
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/ml-playground/install.sh"
          xvfb-run ~/.local/bin/playground --self-check
          ~/.local/opt/ml-playground/install.sh --remove
      - name: Install, check and remove (Windows)
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist/*.exe).FullName /S
          $app = "$env:LOCALAPPDATA\Programs\ML Playground"
          foreach ($program in "ML Playground.exe", "playground.exe") {
            & "$app\$program" --self-check | Write-Output
            if ($LASTEXITCODE) { exit $LASTEXITCODE }
          }
          Start-Process -Wait "$app\Uninstall.exe" /S
          if (Test-Path "$app\_internal") { exit 1 }
      - name: Mount and check (macOS)
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/ML Playground.app/Contents/MacOS/playground" --self-check

      - uses: actions/upload-artifact@v4
        with:
          name: ml-playground-${{ runner.os }}
          path: dist/*
          if-no-files-found: error
