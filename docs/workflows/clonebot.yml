name: clonebot
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, unlabeled]
  push:
    branches: [main, master] # the default branch: only its runs fill the cache for new pull requests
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
