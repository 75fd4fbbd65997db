# shellcheck shell=bash
# The environment for sanitized builds. Source it from the project's root.
export G_SLICE=always-malloc G_DEBUG=fatal-criticals
# Up to GCC 13, the leak check guesses where a late-loaded library's thread-local data lies, and
# crashes when it guesses wrong. Unintercepted, it finds that data as the loader's allocations.
export ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0
export UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
export LSAN_OPTIONS="suppressions=$PWD/tests/leaks.supp:print_suppressions=0"
# A library that is passed over can show ThreadSanitizer only one half of a lock.
export TSAN_OPTIONS="exitcode=99 report_mutex_bugs=0 detect_deadlocks=0"
TSAN_OPTIONS+=" suppressions='$PWD/tests/threads/libraries.supp'"
