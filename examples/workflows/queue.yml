# Copy this to .github/workflows/. Replace OWNER/REPOSITORY and COMMIT with where you keep Enbanc.
name: Queue

on:
  workflow_dispatch:
    inputs:
      list:
        description: The checklist, which must be committed
        default: tasks.md

permissions: {}

concurrency: enbanc-queue

env:
  LIST: ${{ inputs.list }}

defaults:
  run:
    shell: bash
    working-directory: project

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      ready: ${{ steps.list.outputs.ready }}
    steps:
      - &check-out
        uses: actions/checkout@v5
        with:
          path: project
          # The token must not be in a clone that agents work in.
          persist-credentials: false
      - &fetch-enbanc
        uses: actions/checkout@v5
        with:
          repository: OWNER/REPOSITORY
          ref: COMMIT
          path: enbanc
          persist-credentials: false
      - &set-up-node
        uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - &install-enbanc
        name: Install Enbanc
        working-directory: enbanc
        run: npm ci --include=dev --no-audit --no-fund && npm link
      - name: List the tasks that wait for no other
        id: list
        # A matrix has at most 256 jobs. The job `merge` runs the tasks beyond that.
        run: |
          ready=$(enbanc queue "$LIST" --list --json | jq -c '[.tasks[] | select(.ready) | .id][:256]')
          echo "ready=$ready" >>"$GITHUB_OUTPUT"
          [[ $ready != '[]' ]] || echo 'Every task is ticked.' >>"$GITHUB_STEP_SUMMARY"

  task:
    needs: list
    # An empty matrix would be an error.
    if: needs.list.outputs.ready != '[]'
    strategy:
      fail-fast: false
      # The jobs share your model's rate limit.
      max-parallel: 4
      matrix:
        id: ${{ fromJSON(needs.list.outputs.ready) }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      TASK: ${{ matrix.id }}
    steps:
      - *check-out
      - *fetch-enbanc
      - *set-up-node
      - *install-enbanc
      - &install-sandbox
        name: Install bubblewrap, for the sandbox
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --yes --quiet bubblewrap
          # Ubuntu 24.04 denies it user namespaces unless it has this profile.
          if ! bwrap --ro-bind / / true; then
            sudo apt-get install --yes --quiet apparmor-profiles
            sudo apparmor_parser --replace /usr/share/apparmor/extra-profiles/bwrap-userns-restrict
            bwrap --ro-bind / / true
          fi
      - &install-tools
        name: Install an agent, and what your checks need
        run: npm install --global @anthropic-ai/claude-code
      - name: Run the task
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          # These files steer the rest of the job, and no agent or check has any business with them.
          unset GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY
          enbanc queue "$LIST" --only "$TASK" --headless --time-limit 50m
      - name: Pack its receipt, and its commit if it passed
        if: ${{ !cancelled() }}
        run: |
          mkdir "$RUNNER_TEMP/task"
          enbanc report >"$RUNNER_TEMP/task/$TASK.md"
          enbanc report --format brief >>"$GITHUB_STEP_SUMMARY"
          commit=$(enbanc status --json | jq -r '.tasks[0].commit // empty')
          if [[ -n $commit ]]; then
            git branch "tasks/$TASK" "$commit"
            git bundle create "$RUNNER_TEMP/task/$TASK.bundle" "HEAD..tasks/$TASK"
          fi
      - name: Pack the work that has not passed
        if: ${{ !cancelled() }}
        env:
          FOLDER: ${{ runner.temp }}/task
        run: &pack-unpassed |
          status=$(enbanc status --json) || exit 0
          # A stop takes a snapshot of each task that still waits.
          [[ $(jq -r .outcome <<<"$status") != null ]] || enbanc stop
          snapshots() { git --git-dir "$(jq -r .records <<<"$status")/snapshots.git" "$@"; }
          base=$(jq -r .base_snapshot <<<"$status")
          mkdir -p "$FOLDER"
          enbanc status --json | jq -r '.tasks[] | select(.snapshot) | "\(.id) \(.snapshot)"' |
            while read -r id work; do
              # The snapshot also has the ignored files that the author wrote. They may hold a secret, so they are left out.
              scratch=$(mktemp -d)
              export GIT_INDEX_FILE=$scratch.index GIT_WORK_TREE=$scratch
              snapshots read-tree --reset -u "$work"
              snapshots read-tree "$base"
              snapshots add --all
              snapshots diff-index --cached --binary "$base" >"$FOLDER/$id.patch"
            done
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: task-${{ matrix.id }}
          path: ${{ runner.temp }}/task
          retention-days: 7

  merge:
    needs: [list, task]
    # Also when some tasks have failed.
    if: ${{ !cancelled() && needs.list.result == 'success' && needs.task.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 360
    permissions:
      contents: read
    outputs:
      has-commits: ${{ steps.pack.outputs.has-commits }}
    steps:
      - *check-out
      - *fetch-enbanc
      - *set-up-node
      - *install-enbanc
      - *install-sandbox
      - *install-tools
      - uses: actions/download-artifact@v4
        with:
          pattern: task-*
          merge-multiple: true
          path: ${{ runner.temp }}/tasks
      - name: Merge what has passed, and run the other tasks
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          READY: ${{ needs.list.outputs.ready }}
        run: |
          unset GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY
          merges=() failed=() only=()
          for id in $(jq -r '.[]' <<<"$READY"); do
            if [[ -e $RUNNER_TEMP/tasks/$id.bundle ]]; then
              git fetch --quiet "$RUNNER_TEMP/tasks/$id.bundle" "tasks/$id:tasks/$id"
              merges+=(--merge "tasks/$id")
            else
              failed+=("$id")
            fi
          done

          # A task that did not pass is not paid for again, and those that depend on it are left out with it.
          plan=$(enbanc queue "$LIST" --list --json | jq '
            .tasks as $tasks
            | def with_dependents:
                . as $ids
                | (. + [$tasks[] | select(.depends_on - $ids != .depends_on) | .id] | unique)
                | if length > ($ids | length) then with_dependents else . end;
              ($ARGS.positional | with_dependents) as $out | {out: $out, only: ([$tasks[].id] - $out)}
          ' --args "${failed[@]}")
          jq -r '.out | select(length > 0) | "Left out, since they or a task that they depend on did not pass: \(join(", ")).\n"' \
            <<<"$plan" | tee "$RUNNER_TEMP/left-out.md"
          for id in $(jq -r '.only[]' <<<"$plan"); do only+=(--only "$id"); done
          # With no --only, the queue would run every task.
          ((${#only[@]} > 0)) || exit 1

          enbanc queue "$LIST" "${only[@]}" "${merges[@]}" --headless --time-limit 5h
          ((${#failed[@]} == 0))
      - name: Pack the branch
        id: pack
        if: ${{ !cancelled() }}
        run: |
          # No run has begun if no task was left.
          branch=$(enbanc status --json | jq -r .branch) || exit 0
          mkdir "$RUNNER_TEMP/result"
          enbanc report >"$RUNNER_TEMP/result/receipt.md"
          enbanc report --format brief | cat "$RUNNER_TEMP/left-out.md" - |
            tee "$RUNNER_TEMP/result/body.md" >>"$GITHUB_STEP_SUMMARY"
          if [[ -n $(git rev-list "HEAD..$branch") ]]; then
            git branch enbanc-result "$branch"
            git bundle create "$RUNNER_TEMP/result/queue.bundle" HEAD..enbanc-result
            echo 'has-commits=true' >>"$GITHUB_OUTPUT"
          fi
      - name: Pack the work that has not passed
        if: ${{ !cancelled() }}
        env:
          FOLDER: ${{ runner.temp }}/result
        run: *pack-unpassed
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: result
          path: ${{ runner.temp }}/result
          retention-days: 7

  # This job has a token that writes, so it runs no agent and none of the tasks' code.
  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.has-commits == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
      - uses: actions/download-artifact@v4
        with:
          name: result
          path: ${{ runner.temp }}/result
      - name: Push the branch, and open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: enbanc/queue-${{ github.run_id }}-${{ github.run_attempt }}
        run: |
          git fetch --quiet "$RUNNER_TEMP/result/queue.bundle" enbanc-result
          git push --quiet origin "FETCH_HEAD:refs/heads/$BRANCH"
          gh api "repos/$GITHUB_REPOSITORY/pulls" --jq .html_url -f title="Queue of $LIST" \
            -f head="$BRANCH" -f base="$GITHUB_REF_NAME" -F body=@"$RUNNER_TEMP/result/body.md"
