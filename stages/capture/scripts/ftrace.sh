# shellcheck shell=sh
# Streams EVENTS from a buffer of our own. Without the right to make one it takes the main buffer,
# if that is idle and MAY_TAKE_MAIN is set. Where that is denied too, or an app is to write
# SECTIONS_OF, atrace records CATEGORIES.
choose_buffer() {
    main=/sys/kernel/tracing
    [ -d $main/events ] || main=/sys/kernel/debug/tracing
    [ -z "$SECTIONS_OF" ] || return
    buffer=$main/instances/$INSTANCE
    mkdir "$buffer" 2>/dev/null && return
    buffer=$main
    [ -n "$MAY_TAKE_MAIN" ] && [ -w $main/tracing_on ] && main_is_idle &&
        (: <$main/trace_pipe) 2>/dev/null && return
    echo "cannot make a buffer in $main/instances: permission denied" >&2
    return 1
}

main_is_idle() { [ "$(cat "$main"/tracing_on)" = 0 ]; }

# Sets a file of the buffer, and remembers how to set it back.
set_file() {
    old=$(cat "$buffer/$1") && echo "$2" >"$buffer/$1" || return
    old=${old#*\[}
    undo="echo ${old%%[]* ]*} >$buffer/$1; $undo"
}

release_buffer() {
    if [ "$buffer" = "$main" ]; then eval "$undo"; else rmdir "$buffer"; fi
}

set_up() {
    set_file tracing_on 0 && set_file trace_clock boot && set_file buffer_size_kb 4096 || return
    for event in $EVENTS; do
        set_file "events/$event/enable" 1 || return
    done
    for option in $OPTIONAL_FILES; do
        set_file "$option" 1 2>/dev/null
    done
    echo 1 >"$buffer/tracing_on"
}

start_stream() {
    undo=
    choose_buffer || return
    set_up || { release_buffer; return 1; }
    cat "$buffer/trace_pipe" &
    reader=$!
}

start_atrace() {
    [ -n "$CATEGORIES" ] || return
    main_is_idle || { echo "another trace is under way" >&2; return 1; }
    # shellcheck disable=SC2086
    atrace --async_start -b 16384 ${SECTIONS_OF:+-a "$SECTIONS_OF"} $CATEGORIES >&2 || return
    # It exits with 0 when it could not start, too.
    ! main_is_idle && note "atrace records the events, and keeps the last 16 MiB of each CPU"
}

start() {
    reader=
    start_stream || start_atrace || return
    sleep "$DURATION_S" &
}

finish() { if [ -n "$reader" ]; then finish_stream; else finish_atrace; fi; }

# By way of a file, as atrace puts nothing back if a pulled cable breaks its pipe.
finish_atrace() {
    atrace --async_stop -o "$DUMP" >&2 && cat "$DUMP"
    sent=$?
    rm -f "$DUMP"
    return $sent
}

finish_stream() {
    echo 0 >"$buffer/tracing_on"
    # The reader gets a moment to empty the buffer.
    sleep 0.3
    kill "$reader" 2>/dev/null
    wait "$reader" 2>/dev/null
    release_buffer
}
