# GitHub Actions: copy to .github/workflows/. The runner has curl, gh and the phones; ./record.sh
# is yours, and leaves captures where perf.yaml's `runs` points. A pull request runs its own code on
# that runner, so this is for a private repository.
name: performance
on:
  schedule: [{cron: "0 2 * * *"}]
  pull_request:
concurrency: performance-${{ github.ref }}
permissions: {actions: read, contents: read, pull-requests: write}
env:
  SPPIPE_URL: ${{ vars.SPPIPE_URL }} # where you keep the portable archive

jobs:
  judge:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - name: Unpack sppipe
        run: |
          curl -fsSL --retry 3 -o "$RUNNER_TEMP/sppipe.tar.gz" "$SPPIPE_URL"
          tar -xzf "$RUNNER_TEMP/sppipe.tar.gz" -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP"/sppipe-*/bin >>"$GITHUB_PATH"
      # A cache entry cannot be changed, so each night saves a new one and restores the newest.
      - id: restore
        uses: actions/cache/restore@v4
        with:
          path: history.db
          key: sppipe-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sppipe-
      # A restore that fails looks like a first night, whose history would then be the newest.
      - id: history
        name: Check that the history came back, or that there is none yet
        env:
          GH_TOKEN: ${{ github.token }}
          RESTORED: ${{ steps.restore.outputs.cache-matched-key }}
        run: |
          [ -n "$RESTORED" ] || [ "$(gh cache list --key sppipe- --json key --jq length)" = 0 ]
      - if: ${{ !cancelled() }}
        run: ./record.sh

      # After a failure the job is red, but what was recorded is still judged and mailed.
      - if: ${{ !cancelled() && github.event_name == 'schedule' }}
        env:
          SMTP_USER: ${{ secrets.SMTP_USER }}
          SMTP_PASSWORD: ${{ secrets.SMTP_PASSWORD }}
        run: >
          sppipe run perf.yaml --out out --history history.db --label branch=main
          --label build="$GITHUB_RUN_NUMBER" --build "$GITHUB_RUN_NUMBER"
      # A red night belongs in the history too.
      - if: always() && github.event_name == 'schedule' && steps.history.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: history.db
          key: sppipe-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: >
          sppipe run perf.yaml --out out --history history.db --label branch="$GITHUB_HEAD_REF"
          --label build="$GITHUB_RUN_NUMBER" --baseline branch=main --no-record --no-mail
      - if: always() && github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --body-file out/summary.md

      - if: always()
        run: cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: reports, path: out}
