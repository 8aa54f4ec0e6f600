name: Enbanc review
description: Runs the checks and a jury of coding agents on a pull request, or posts what they found.

inputs:
  mode:
    description: "`review` runs the change’s code, and must get no token. `post` runs none of it, and belongs in a job of its own."
    default: review
  allow-forks:
    description: For `review`. With `true`, a fork’s code is run too, and can read every secret of the step.
    default: "false"
  run:
    description: For `post`. The output `run` of the job that reviewed.
    default: ""
  github-token:
    description: For `post`. A token that may write to pull requests.
    default: ""

outputs:
  result:
    description: "`passed`, `failed`, or `none` if there is no verdict."
    value: ${{ steps.review.outputs.result }}
  run:
    description: The id of the run, if one began.
    value: ${{ steps.review.outputs.run }}
  sarif:
    description: The path of its SARIF report.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        RUN: ${{ inputs.run }}
        HAS_TOKEN: ${{ inputs.github-token != '' }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        refuse() { echo "::error title=Enbanc::$1"; exit 2; }
        [[ -n $PULL_REQUEST ]] || refuse 'This action needs a pull_request event.'
        case $MODE in
          review)
            if [[ $HAS_TOKEN == true || -n ${GH_TOKEN:-}${GITHUB_TOKEN:-} ]]; then
              refuse 'A review runs the code of the change, so give it no GitHub token. Post from another job.'
            fi ;;
          post)
            # The id comes from a job that ran the change's code, and becomes part of a path.
            [[ $RUN =~ ^[A-Za-z0-9][A-Za-z0-9_-]*$ ]] || refuse 'To post, set run to the id that the review gave.'
            [[ $HAS_TOKEN == true ]] || refuse 'To post, set github-token.' ;;
          *) refuse 'The mode is review or post.' ;;
        esac

    - name: Build Enbanc
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --no-audit --no-fund

    - name: Install bubblewrap
      if: inputs.mode == 'review' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        # A job's own container may have no sudo. A review with no sandbox says so.
        command -v sudo >/dev/null && command -v apt-get >/dev/null || exit 0
        sudo apt-get update --quiet
        sudo apt-get install --yes --quiet bubblewrap
        # Ubuntu 24.04 denies it user namespaces unless it has this profile.
        if ! bwrap --ro-bind / / true; then
          sudo apt-get install --yes --quiet apparmor-profiles
          sudo apparmor_parser --replace /usr/share/apparmor/extra-profiles/bwrap-userns-restrict || true
          bwrap --ro-bind / / true || echo '::warning title=Enbanc::bubblewrap does not start, so the review has no sandbox.'
        fi

    - name: Review
      id: review
      if: inputs.mode == 'review'
      shell: bash
      env:
        ENBANC: ${{ github.action_path }}/dist/enbanc.cjs
        ALLOW_FORKS: ${{ inputs.allow-forks }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        # A folder of its own, so that no earlier run is taken for this one.
        ENBANC_HOME=$(mktemp -d "$RUNNER_TEMP/enbanc.XXXXXX")
        export ENBANC_HOME
        # These files steer the rest of the job, and no check has any business with them.
        enbanc() {
          env -u GITHUB_ENV -u GITHUB_OUTPUT -u GITHUB_PATH -u GITHUB_STATE -u GITHUB_STEP_SUMMARY node "$ENBANC" "$@"
        }

        flags=(--pr "$PULL_REQUEST" --headless)
        [[ $ALLOW_FORKS != true ]] || flags+=(--yes)
        code=0
        enbanc review "${flags[@]}" || code=$?
        case $code in
          0) result=passed ;;
          1) result=failed ;;
          *) result=none ;;
        esac

        if ! status=$(enbanc status --json 2>/dev/null); then
          echo 'result=none' >>"$GITHUB_OUTPUT"
          echo "::error title=Enbanc::Nothing was reviewed (exit $code). The log says why."
          exit $((code == 0 ? 4 : code))
        fi
        field() { node -p 'JSON.parse(fs.readFileSync(0, "utf8"))[process.argv[1]]' "$1" <<<"$status"; }
        run=$(field id)
        records=$(field records)
        enbanc report "$run" --format github
        enbanc report "$run" --format brief >>"$GITHUB_STEP_SUMMARY"
        enbanc report "$run" --format sarif >"$ENBANC_HOME/enbanc.sarif"
        {
          echo "result=$result"
          echo "run=$run"
          echo "journal=$records/journal.jsonl"
          echo "sarif=$ENBANC_HOME/enbanc.sarif"
        } >>"$GITHUB_OUTPUT"
        exit "$code"

    - name: Hand over the journal
      if: ${{ !cancelled() && (steps.review.outputs.result == 'passed' || steps.review.outputs.result == 'failed') }}
      uses: actions/upload-artifact@v4
      with:
        name: enbanc-${{ steps.review.outputs.run }}
        path: ${{ steps.review.outputs.journal }}
        if-no-files-found: error
        retention-days: 1

    - name: Fetch the journal
      if: inputs.mode == 'post'
      uses: actions/download-artifact@v4
      with:
        name: enbanc-${{ inputs.run }}
        path: ${{ runner.temp }}/enbanc-artifact

    - name: Post
      if: inputs.mode == 'post'
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        ENBANC: ${{ github.action_path }}/dist/enbanc.cjs
        RUN: ${{ inputs.run }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_REPO: ${{ github.repository }}
        GH_TOKEN: ${{ inputs.github-token }}
      run: |
        ENBANC_HOME=$(mktemp -d "$RUNNER_TEMP/enbanc.XXXXXX")
        export ENBANC_HOME
        mkdir -p "$ENBANC_HOME/runs/$RUN"
        cp "$RUNNER_TEMP/enbanc-artifact/journal.jsonl" "$ENBANC_HOME/runs/$RUN/"
        # The change's code may have added to the artifact, so nothing else of it stays.
        rm -rf "$RUNNER_TEMP/enbanc-artifact"
        node "$ENBANC" report "$RUN" --post --pr "$PULL_REQUEST"
