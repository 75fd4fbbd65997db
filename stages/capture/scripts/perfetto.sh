# shellcheck shell=sh
# Where MAY_BE_OFF, Perfetto's service runs only once a property asks for it.
turn_on() {
    [ -n "$MAY_BE_OFF" ] && [ "$(getprop persist.traced.enable)" != 1 ] || return 0
    setprop persist.traced.enable 1 || return
    note "turned Perfetto's service on, which lasts: setprop persist.traced.enable 1"
    # Its two daemons have to start and find each other.
    sleep 1
}

# Android lets perfetto read its config from a pipe, but not from the shell's files.
start() {
    turn_on || return
    printf '%s' "$CONFIG" | perfetto --txt -c - -o "$KEPT" &
}
