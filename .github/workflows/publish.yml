# Sends the files of a release to PyPI and npm, once a person has published its draft.
name: Publish

on:
  release:
    types: [published]

permissions:
  contents: read
  id-token: write

env:
  GH_REPO: ${{ github.repository }}

jobs:
  pypi:
    runs-on: ubuntu-24.04
    steps:
      - run: gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: gh release download "$GITHUB_REF_NAME" --pattern '*.tgz'
        env:
          GH_TOKEN: ${{ github.token }}
      # The launcher goes last, so that nobody installs it without a binary.
      - run: for tarball in ./axiom-cas-[a-z]*.tgz ./axiom-cas-[0-9]*.tgz; do npm publish "$tarball"; done
