# shellcheck shell=bash
# The environment for sanitized builds. Source it from the project's root.
export G_SLICE=always-malloc G_DEBUG=fatal-criticals
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
export LSAN_OPTIONS="suppressions=$PWD/tests/leaks.supp:print_suppressions=0"
# A library that is passed over can show ThreadSanitizer only one half of a lock.
export TSAN_OPTIONS="exitcode=99 report_mutex_bugs=0 detect_deadlocks=0"
TSAN_OPTIONS+=" suppressions='$PWD/tests/threads/libraries.supp'"
