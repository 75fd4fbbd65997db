# GitHub Actions with the runs shared among four jobs. ./fetch-captures.sh is yours, and gives
# each the same captures. github.yml shows mail and pull requests.
name: performance
on:
  schedule: [{cron: "0 2 * * *"}]
concurrency: performance
permissions: {actions: read, contents: read}
env:
  SPPIPE_URL: ${{ vars.SPPIPE_URL }} # where you keep the portable archive

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: {shard: [1, 2, 3, 4]}
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - name: Unpack sppipe
        run: |
          curl -fsSL --retry 3 -o "$RUNNER_TEMP/sppipe.tar.gz" "$SPPIPE_URL"
          tar -xzf "$RUNNER_TEMP/sppipe.tar.gz" -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP"/sppipe-*/bin >>"$GITHUB_PATH"
      - run: ./fetch-captures.sh
      - run: sppipe run perf.yaml --out out --shard "$SHARD/4"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: "shard-${{ matrix.shard }}", path: out/runs}

  # Does whatever a failed shard left undone, then judges.
  judge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Unpack sppipe
        run: |
          curl -fsSL --retry 3 -o "$RUNNER_TEMP/sppipe.tar.gz" "$SPPIPE_URL"
          tar -xzf "$RUNNER_TEMP/sppipe.tar.gz" -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP"/sppipe-*/bin >>"$GITHUB_PATH"
      - run: ./fetch-captures.sh
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: out/runs, merge-multiple: true}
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
        run: sppipe run perf.yaml --out out --history history.db --no-mail
      - if: always() && steps.history.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: history.db
          key: sppipe-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: reports, path: out}
