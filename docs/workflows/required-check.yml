# Fails on findings that nobody has dismissed, also in a merge queue.
name: clonebot
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, labeled, unlabeled]
  merge_group:
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: clonebot-${{ github.ref }}
jobs:
  clonebot:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/clonebot@main
        with:
          fail-on-findings: true
