# Comments on pull requests from forks, whose own run has a read-only token. It follows the
# workflow called "clonebot", and must be on the default branch.
name: clonebot for forks
on:
  workflow_run:
    workflows: [clonebot]
    types: [completed]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: clonebot-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}
jobs:
  clonebot:
    if: github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7 # the default branch; the fork's code is never checked out
        with:
          persist-credentials: false
      - uses: OWNER/clonebot@main
