# shellcheck shell=sh
# For a source that defines `poll`: calls it every PERIOD_MS and at the end, with `now_ns` set.

read_clock() {
    read -r uptime _ </proc/uptime
    now_cs=${uptime%.*}${uptime#*.}
    # shellcheck disable=SC2034
    now_ns=${now_cs}0000000
}

keep_polling() {
    trap 'kill $! 2>/dev/null; exit 0' TERM
    read_clock
    start_cs=$now_cs due_ms=0
    while poll; [ $due_ms -lt "$DURATION_MS" ]; do
        read_clock
        past_ms=$(((now_cs - start_cs) * 10))
        due_ms=$((((past_ms > due_ms ? past_ms : due_ms) / PERIOD_MS + 1) * PERIOD_MS))
        due_ms=$((due_ms < DURATION_MS ? due_ms : DURATION_MS))
        rest_ms=$((due_ms > past_ms ? due_ms - past_ms : 0))
        padded=$((1000 + rest_ms % 1000))
        sleep $((rest_ms / 1000)).${padded#1} &
        wait $!
        read_clock
    done
}

# Prints the dump $3 under its heading if it holds the pattern $2, and otherwise as a complaint.
# Once there has been an answer, a poll without one leaves its heading, to show how long it went on.
# `print` is built into Android's shell. printf is a program there, whose arguments end at 128 KiB.
answered=''
print_dump() {
    case $3 in
    *$2*) print -r -- "# poll $now_ns $1
$3" && answered=yes ;;
    *)
        [ -z "$3" ] || print -r -- "$3" >&2
        [ -z "$answered" ] || print -r -- "# poll $now_ns $1"
        ;;
    esac
}

start() { keep_polling & }
