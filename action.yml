name: holdsup
description: Check a paper or generated report against its logged results, code and references.
inputs:
  path:
    description: The folder with the paper and its results.
    default: .
  config:
    description: A configuration that replaces the package's own, and its waivers.
    default: ""
  baseline:
    description: An earlier JSON report. Only findings that it lacks fail the job.
    default: ""
  fail-on:
    description: error, warning or never.
    default: error
  args:
    description: More flags for `holdsup audit`, one argument a line.
    default: ""
outputs:
  reports:
    description: The folder with holdsup.json, holdsup.sarif and holdsup.html.
    value: ${{ steps.audit.outputs.reports }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install holdsup
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the audited checkout off the import path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/holdsup"
        "$RUNNER_TEMP/holdsup/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: audit
      name: Audit
      shell: bash
      # Inputs pass through the environment, so that no text of theirs is run as shell code.
      env:
        PACKAGE: ${{ inputs.path }}
        CONFIG: ${{ inputs.config }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/holdsup-reports.XXXXXX")
        echo "reports=$reports" >>"$GITHUB_OUTPUT"
        flags=(--format github --fail-on "$FAIL_ON" --also "markdown=$reports/holdsup.md")
        for format in json sarif html; do flags+=(--also "$format=$reports/holdsup.$format"); done
        [ -z "$CONFIG" ] || flags+=(--config "$CONFIG")
        [ -z "$BASELINE" ] || flags+=(--baseline "$BASELINE")
        while IFS= read -r argument; do [ -z "$argument" ] || flags+=("$argument"); done <<<"$ARGS"
        status=0
        "$RUNNER_TEMP/holdsup/bin/holdsup" audit "${flags[@]}" -- "$PACKAGE" || status=$?
        [ ! -f "$reports/holdsup.md" ] || cat "$reports/holdsup.md" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"
