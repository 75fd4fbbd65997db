#!/usr/bin/env bash
# Includes point one way: pipeline -> stages -> charts, and stages meet only in stages/store.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0
check() {
    local folder=$1 allowed=$2
    if grep -rnE '^#include "' --include='*.[ch]' "$folder" | grep -vE "#include \"($allowed)/"; then
        echo "$folder may include only: $allowed" >&2
        status=1
    fi
}

check base base
check charts charts
for stage in stages/*/; do
    check "$stage" "${stage%/}|stages/store|charts|base"
done
exit "$status"
