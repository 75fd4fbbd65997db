# shellcheck shell=sh
# For a source that defines `profile`, which becomes simpleperf with the events $1. What that says
# goes to LOG, as it would otherwise land in the middle of a line of counts.
attempt() {
    profile "$1" 2>"$LOG" &
    tool=$!
    wait $tool
    while status=$? && kill -0 $tool 2>/dev/null; do wait $tool; done
    return $status
}

# From Android 16, a phone may let the shell see only what runs outside the kernel.
attempt_both() {
    trap 'kill $tool 2>/dev/null' TERM
    attempt "$EVENTS" && return
    grep -q "record kernel samples" "$LOG" || return $status
    lack "this phone hides the kernel from simpleperf, so it leaves that out: $USER_EVENTS"
    attempt "$USER_EVENTS"
}

start() { attempt_both & }

hand_over_log() {
    cat "$LOG"
    rm -f "$LOG"
}
