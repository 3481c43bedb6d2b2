name: cuda-hygiene
description: Finds leaks, broken error handling and misused streams in CUDA and HIP host code, with no build.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: The files and folders to report on, one to a line.
    default: .
  args:
    description: More options of `cuda-hygiene check`, separated by spaces, such as `--exit-zero --ignore leak`.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF, for code scanning.
    default: ""
  html-file:
    description: Also write the findings to this file as one HTML page.
    default: ""

runs:
  using: composite
  steps:
    - name: Build cuda-hygiene
      shell: bash
      # npm 12 blocks git sources and install scripts, and this needs neither.
      run: |
        if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)'; then
          echo "::error::cuda-hygiene needs Node.js 20 or later. Run actions/setup-node before it."
          exit 2
        fi
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build

    - name: Check
      shell: bash
      # Through the environment, so that the shell never runs an input's text.
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        HTML_FILE: ${{ inputs.html-file }}
      run: |
        set -o noglob
        words=($CHECK_ARGS --)
        while read -r path; do
          if [[ -n $path ]]; then words+=("$path"); fi
        done <<<"${CHECK_PATHS//$'\r'/}"

        worst=0
        check() {
          local status=0
          node "$GITHUB_ACTION_PATH/dist/cuda-hygiene.js" check "$@" "${words[@]}" || status=$?
          if ((status > worst)); then worst=$status; fi
        }
        check --format github
        if [[ -n $SARIF_FILE ]]; then check --format sarif --output-file "$SARIF_FILE"; fi
        if [[ -n $HTML_FILE ]]; then check --format html --output-file "$HTML_FILE"; fi
        exit "$worst"
