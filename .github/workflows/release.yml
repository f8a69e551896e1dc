name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          xargs apt-get install --yes --no-install-recommends <acap/build-packages.txt
      - run: make test
      - run: ./release.sh
        env:
          EDGEMCP_VENDOR: ${{ vars.EDGEMCP_VENDOR }}
          EDGEMCP_VENDOR_ID: ${{ vars.EDGEMCP_VENDOR_ID }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: releases/

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --notes-file "NOTES-${GITHUB_REF_NAME#v}.md" ./*.eap ./*.whl ffmpeg-source.tar SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
