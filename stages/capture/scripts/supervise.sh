# shellcheck shell=sh
# Runs one source on the target. The source's script follows this one, and replaces `start` and
# perhaps `finish`; then `supervise` is called. The recording goes to standard output.
#
# Standard input is a lifeline. It closes when sppipe asks for a stop, or dies, or the cable is
# pulled, and the source is then stopped.

# Starts, last and in the background, the command that records. That must end by itself in time.
start() { sleep "$DURATION_S" & }

# Runs after that command, whose exit code is in `status`.
finish() { send_kept; }

# A file that could not be sent stays on the target.
send_kept() { [ ! -f "$KEPT" ] || { cat "$KEPT" && rm -f "$KEPT"; }; }

# These tell the user how something is recorded, and what the target cannot give.
note() { echo "sppipe-note $1" >&2; }
lack() { echo "sppipe-lack $1" >&2; }

record() {
    start || return
    job=$!
    { read -r _ <&3; kill -s "$STOP_SIGNAL" $job; } >/dev/null 2>&1 &
    lifeline=$!
    echo sppipe-started >&2
    wait $job 2>/dev/null
    status=$?
    kill $lifeline 2>/dev/null
    finish || return
    # 143 is an end by TERM.
    [ $status -eq 143 ] || return $status
}

supervise() {
    trap '' HUP
    trap : PIPE
    exec 3<&0 </dev/null
    record
    echo "sppipe-ended $?" >&2
}
