# shellcheck shell=sh
# Counts events for APP, or for everything, with PER_CORE as a flag or empty.
profile() {
    if [ -n "$APP" ]; then
        set -- --app "$APP" -e "$1"
    else
        set -- -a ${PER_CORE:+"$PER_CORE"} -e "$1"
    fi
    exec simpleperf stat "$@" --interval "$INTERVAL_MS" --duration "$DURATION_S"
}

# From Android 14, a warning at the end is the only sign that events took turns on the counters.
# So the log follows the counts, with a mark that it is whole.
# shellcheck disable=SC2154
finish() {
    if [ "$status" -ne 0 ]; then
        hand_over_log >&2
        return
    fi
    ! grep -q 'hardware events are more than' "$LOG" ||
        lack "simpleperf had more events than counters, so they give no ratios; count fewer at once"
    hand_over_log
    echo "# end of simpleperf's log"
}
