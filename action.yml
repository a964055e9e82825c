name: clonebot
description: Comments on the Java code that a pull request duplicates.
branding:
  icon: copy
  color: yellow

inputs:
  token:
    description: Needs `contents` to read, and `pull-requests` to write.
    default: ${{ github.token }}
  comments:
    description: inline, summary or none. By default as clonebot.toml says, or inline.
    default: ""
  fail-on-findings:
    description: Whether findings that nobody has dismissed fail the job.
    default: "false"
  dry-run:
    description: Whether to print what would be posted, and post nothing.
    default: "false"
  cache:
    description: Whether to keep the index, and a binary built from source, in the Actions cache.
    default: "true"
  device:
    description: cpu, auto or gpu. The last two take the larger build that has GPU support.
    default: cpu
  working-directory:
    description: The checkout.
    default: "."
  releases-url:
    description: Where to find `vVERSION/clonebot-TARGET.tar.gz`. On github.com, by default this action's own releases.
    default: ""

outputs:
  status:
    description: clean, findings, skipped or failed.
    value: ${{ steps.scan.outputs.status }}
  findings:
    description: How many findings nobody has dismissed.
    value: ${{ steps.scan.outputs.findings }}
  dismissed:
    description: How many were dismissed by resolving their threads.
    value: ${{ steps.scan.outputs.dismissed }}

runs:
  using: composite
  steps:
    - id: download
      name: Download clonebot
      shell: bash
      env:
        RELEASES_URL: ${{ inputs.releases-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        DEVICE: ${{ inputs.device }}
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"

    - id: built
      name: Restore a binary built from source
      if: steps.download.outputs.found != 'true' && inputs.cache == 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/clonebot/bin
        key: ${{ steps.download.outputs.build-key }}

    - name: Build clonebot
      if: steps.download.outputs.found != 'true' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      env:
        FEATURES: ${{ steps.download.outputs.features }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Save the binary
      if: steps.download.outputs.found != 'true' && inputs.cache == 'true' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/clonebot/bin
        key: ${{ steps.download.outputs.build-key }}

    # An entry cannot change, so its key ends with the commit, and the newest of any commit is restored.
    - id: index
      name: Restore the index
      if: inputs.cache == 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/clonebot/index
        key: ${{ steps.download.outputs.index-key }}${{ github.sha }}
        restore-keys: ${{ steps.download.outputs.index-key }}

    - id: scan
      name: Scan and comment
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        COMMENTS: ${{ inputs.comments }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        DRY_RUN: ${{ inputs.dry-run }}
        DEVICE: ${{ inputs.device }}
      run: bash "$GITHUB_ACTION_PATH/action/scan.sh"

    # Privileged runs may not save, and what they read of a stranger's code should not outlive them.
    - name: Save the index
      if: >-
        !cancelled() && inputs.cache == 'true' && steps.index.outputs.cache-hit != 'true'
        && (steps.scan.outputs.status == 'clean' || steps.scan.outputs.status == 'findings')
        && github.event_name != 'pull_request_target' && github.event_name != 'workflow_run'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/clonebot/index
        key: ${{ steps.download.outputs.index-key }}${{ github.sha }}
