# Checks a pull request's reports against its settings and data pointers, and comments with what
# changed. It reads only what is in git, and never fetches the patients' data.
#
# It needs the roughdx that made the reports. If requirements.txt has no line `roughdx @ ...`, or
# that address is private, set the repository variable ROUGHDX_SOURCE (Settings > Secrets and
# variables > Actions > Variables) to git+https://ADDRESS@COMMIT, or to the path of a wheel that
# you have added with `git add --force`.
name: roughdx

on: pull_request

permissions: {}

concurrency:
  group: roughdx-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      comment: ${{ steps.compare.outputs.comment }}
    steps:
      # This is the pull request as merged, so its first parent is the branch that it goes into.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Find the Python of the run
        run: |
          python3 -I -c 'import json, sys; print(json.load(sys.stdin)["libraries"]["python"])' \
            < reports/provenance.json > .python-version
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install
        env:
          ROUGHDX_SOURCE: ${{ vars.ROUGHDX_SOURCE }}
        run: |
          if [ -n "$ROUGHDX_SOURCE" ]; then
            sed '/^roughdx *@/d' requirements.txt > "$RUNNER_TEMP/requirements.txt"
            pip install -r "$RUNNER_TEMP/requirements.txt" -- "$ROUGHDX_SOURCE"
          elif grep -q '^roughdx *@' requirements.txt; then
            pip install -r requirements.txt
          else
            echo "::error::requirements.txt does not say where roughdx comes from. Set the" \
              "repository variable ROUGHDX_SOURCE, as the top of .github/workflows/roughdx.yml says."
            exit 1
          fi
      - name: Verify
        id: verify
        run: roughdx verify --committed
      - name: Compare
        id: compare
        if: ${{ !cancelled() && steps.verify.outcome != 'skipped' }}
        env:
          VERIFIED: ${{ steps.verify.outcome }}
        run: |
          {
            echo '<!-- roughdx -->'
            if [ "$VERIFIED" != success ]; then
              echo '**The reports do not match this pull request, so no figures are shown.**' \
                'The log of the step Verify says why.'
            elif git cat-file -e HEAD^1:reports/provenance.json 2> /dev/null; then
              roughdx compare --md HEAD^1 HEAD
            else
              echo 'These are the first reports, so there is nothing to compare them with.'
            fi
          } > "$RUNNER_TEMP/comment.md"
          cat "$RUNNER_TEMP/comment.md" >> "$GITHUB_STEP_SUMMARY"
          if [ "$(wc -c < "$RUNNER_TEMP/comment.md")" -gt 60000 ]; then
            printf '%s\n' '<!-- roughdx -->' \
              'The comparison is too long for a comment. It is in the summary of the check.' \
              > "$RUNNER_TEMP/comment.md"
          fi
          echo "comment=$(base64 < "$RUNNER_TEMP/comment.md" | tr -d '\n')" >> "$GITHUB_OUTPUT"

  # Only this job may write, and it runs nothing from the repository. A fork's pull request
  # cannot be commented on, and has the comparison in the summary of the check.
  comment:
    needs: check
    if: >-
      !cancelled() && needs.check.outputs.comment != ''
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - name: Post
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMENT: ${{ needs.check.outputs.comment }}
        run: |
          base64 --decode <<< "$COMMENT" > comment.md
          earlier=$(gh api --paginate "repos/$GH_REPO/issues/$NUMBER/comments" --jq '.[]
            | select(.user.login == "github-actions[bot]")
            | select(.body | startswith("<!-- roughdx -->")) | .id' | tail -n 1)
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$earlier" \
              --field body=@comment.md
          else
            gh pr comment "$NUMBER" --body-file comment.md
          fi
