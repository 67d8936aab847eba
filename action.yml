name: kubewiz
description: Find what would stop the Kubernetes clusters in this repository from booting
branding: {icon: check-circle, color: blue}

inputs:
  paths:
    description: The files and folders to check, one on each line
    default: .
  kubernetes-version:
    description: Judge as of this version, in place of the one that the files state
    default: ""
  strict:
    description: Set to true to fail on warnings too
    default: "false"
  sarif-file:
    description: Write the findings to this file too, for code scanning
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build kubewiz
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/kubewiz-action/" .
    - name: Check
      shell: bash
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_VERSION: ${{ inputs.kubernetes-version }}
        CHECK_STRICT: ${{ inputs.strict }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=("--strict=$CHECK_STRICT")
        if [ -n "$CHECK_VERSION" ]; then arguments+=("--kubernetes-version=$CHECK_VERSION"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$CHECK_PATHS"
        kubewiz="$RUNNER_TEMP/kubewiz-action/kubewiz"
        # The second run gives the annotations, and the same exit status.
        if [ -n "$SARIF_FILE" ]; then "$kubewiz" check --format sarif "${arguments[@]}" > "$SARIF_FILE" || true; fi
        "$kubewiz" check --format github "${arguments[@]}"
