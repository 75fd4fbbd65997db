# shellcheck shell=sh
# APP's memory. Without --local the app itself is asked, and collects its garbage first.
poll() { print_dump "$APP" 'MEMINFO in pid' "$(dumpsys meminfo --local "$APP")"; }
