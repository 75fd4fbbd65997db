#!/usr/bin/env bash
# Usage: make-schema.sh PROGRAM TEMPLATE OUTPUT
# Writes the config's schema, with the program's modules and metrics for editors to suggest.
set -euo pipefail
program=$1 template=$2 output=$3

# The names under a heading of `sppipe modules`, as the items of a JSON array.
names() {
    "$program" modules | sed -En "/^$1:/,/^\$/s/^  ([^ *]+) .*/\"\1\"/p" | paste -sd, -
}

modules=$(names Modules)
metrics=$(names Metrics)
sed "s/\"@MODULES@\"/$modules/; s/\"@METRICS@\"/$metrics/" "$template" >"$output"
