# Tests pull requests. Tests, builds and publishes the default branch, whatever its name.
name: Book

on:
  push:
    branches: ["**"]  # a filter here cannot ask which is the default, so the jobs do
  pull_request:
  workflow_dispatch:

permissions: {}

# A newer push replaces a pull request's run, but waits for one that may be publishing.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: Test and build
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04  # has Chromium, npm and conda
    timeout-minutes: 120
    permissions:
      contents: read
    env:
      PUBLISH: ${{ github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
    outputs:
      publish: ${{ steps.site.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.txt
      - name: Install actionlint
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/actionlint" \
            --override-channels --channel conda-forge actionlint=1.7.12
          echo "$RUNNER_TEMP/actionlint/bin" >> "$GITHUB_PATH"
      - run: make test
      - if: env.PUBLISH == 'true'
        run: make pdf
      # Pages serves this as it is, without Jekyll, so _static and _explorers survive.
      - if: env.PUBLISH == 'true'
        id: site
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
          retention-days: 7
      - if: env.PUBLISH == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _build/html/notebooks
          if-no-files-found: error
          retention-days: 7

  newest-python:
    name: Build on the newest Python
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
          cache: pip
          cache-dependency-path: requirements.txt
      - run: make book

  # The two jobs that can write run none of the repository's code.
  pages:
    name: Publish the site
    needs: test
    if: needs.test.outputs.publish == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab opens a notebook from GitHub. The site's copies know where to install mlnotes from.
  colab:
    name: Publish the notebooks for Colab
    needs: test
    if: needs.test.outputs.publish == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
          path: notebooks
      - name: Replace the branch generated-notebooks
        env:
          REMOTE: https://x-access-token:${{ github.token }}@github.com/${{ github.repository }}
        run: |
          git init --quiet --initial-branch generated-notebooks
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add notebooks
          git commit --quiet --message "Generate the notebooks of $GITHUB_SHA"
          git push --quiet --force "$REMOTE" generated-notebooks
