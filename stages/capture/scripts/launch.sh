# shellcheck shell=sh
# Launches ACTIVITY once the kernel traces, or after five seconds. The workload waits for this.
start() {
    tries=0
    until grep -q -s 1 /sys/kernel/tracing/tracing_on /sys/kernel/debug/tracing/tracing_on \
        /sys/kernel/tracing/instances/"$INSTANCE"/tracing_on || [ $((tries += 1)) -gt 50 ]; do
        sleep 0.1
    done
    # The system's processes take a moment to learn which sections to write.
    sleep 0.3
    # am may exit with 0 when it has failed.
    said=$(am start -W -a android.intent.action.MAIN -c android.intent.category.LAUNCHER \
        -n "$ACTIVITY" 2>&1)
    case $said in
    *'Status: ok'*) true & ;;
    *) echo "$said" >&2 && return 1 ;;
    esac
}
