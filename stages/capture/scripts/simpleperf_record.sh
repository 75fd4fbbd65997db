# shellcheck shell=sh
# Samples the call stacks of APP, or of everything.
profile() {
    if [ -n "$APP" ]; then set -- --app "$APP" -e "$1"; else set -- -a -e "$1"; fi
    exec simpleperf record "$@" -f 1000 -g --clockid boottime --duration "$DURATION_S" \
        -o "$KEPT" >&2
}

finish() {
    hand_over_log >&2
    send_kept
}
