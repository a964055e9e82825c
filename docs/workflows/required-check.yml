# Fails on findings that nobody has dismissed, also in a merge queue.
name: clonebot
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [main, master] # the default branch: only its runs fill the cache for new pull requests
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: clonebot-${{ github.ref }}
jobs:
  clonebot:
    # What is pushed has landed, so that run never fails on findings. Its name keeps it from passing as the required check.
    name: ${{ github.event_name == 'push' && 'clonebot cache' || 'clonebot' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/clonebot@main
        with:
          fail-on-findings: ${{ github.event_name != 'push' }}
