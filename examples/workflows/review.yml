# Copy this to .github/workflows/. Replace OWNER/REPOSITORY@COMMIT, twice, with where you keep Enbanc.
name: Review

# Never pull_request_target: the review runs the change's code.
on: pull_request

permissions: {}

concurrency:
  group: enbanc-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # Forks are left out.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    outputs:
      result: ${{ steps.enbanc.outputs.result }}
      run: ${{ steps.enbanc.outputs.run }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The merge base must be in the clone, and the token must not.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install an agent
        run: npm install --global @anthropic-ai/claude-code
      # Install here what your checks need.
      - id: enbanc
        uses: OWNER/REPOSITORY@COMMIT
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

  # This job has the token, so it checks nothing out and runs none of the change's code.
  post:
    needs: review
    if: ${{ !cancelled() && (needs.review.outputs.result == 'passed' || needs.review.outputs.result == 'failed') }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - uses: OWNER/REPOSITORY@COMMIT
        with:
          mode: post
          run: ${{ needs.review.outputs.run }}
          github-token: ${{ github.token }}
