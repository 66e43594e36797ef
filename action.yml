name: holdsup
description: Check a paper or generated report against its logged results, code and references.
inputs:
  path:
    description: The folder with the paper and its results.
    default: .
  config:
    description: A configuration that replaces the package's own, and its waivers.
    default: ""
  trust-author:
    description: If true, the package's own configuration, waivers and lock may open the gate.
    default: "false"
  review:
    description: A review of the package, as `holdsup review` writes it.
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
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    - id: install
      name: Install holdsup
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the audited checkout off the import path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/holdsup"
        python="$RUNNER_TEMP/holdsup/bin/python"
        [ "$RUNNER_OS" != Windows ] || python="$RUNNER_TEMP/holdsup/Scripts/python.exe"
        "$python" -I -m pip install --quiet "${GITHUB_ACTION_PATH}[parquet]"
        echo "python=$python" >>"$GITHUB_OUTPUT"
    - id: audit
      name: Audit
      shell: bash
      # Inputs pass through the environment, so that no text of theirs is run as shell code.
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PACKAGE: ${{ inputs.path }}
        CONFIG: ${{ inputs.config }}
        TRUST_AUTHOR: ${{ inputs.trust-author }}
        REVIEW: ${{ inputs.review }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/holdsup-reports.XXXXXX")
        echo "reports=$reports" >>"$GITHUB_OUTPUT"
        flags=(--format github --fail-on "$FAIL_ON" --also "markdown=$reports/holdsup.md")
        for format in json sarif html; do flags+=(--also "$format=$reports/holdsup.$format"); done
        [ -z "$CONFIG" ] || flags+=(--config "$CONFIG")
        case "$TRUST_AUTHOR" in
          true | True | TRUE) flags+=(--trust-author) ;;
          false | False | FALSE | "") ;;
          *) echo "holdsup: trust-author is true or false" >&2; exit 2 ;;
        esac
        [ -z "$REVIEW" ] || flags+=(--review "$REVIEW")
        [ -z "$BASELINE" ] || flags+=(--baseline "$BASELINE")
        while IFS= read -r argument; do [ -z "$argument" ] || flags+=("$argument"); done <<<"$ARGS"
        status=0
        "$PYTHON" -I -X utf8 -m holdsup audit "${flags[@]}" -- "$PACKAGE" || status=$?
        [ ! -f "$reports/holdsup.md" ] || cat "$reports/holdsup.md" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"
