#!/usr/bin/env bash
# Usage: make-manual.sh PROGRAM TEMPLATE OUTPUT.gz
# Writes the manual page, with a section for each command from its --help.
set -euo pipefail
program=$1 template=$2 output=$3

# The first words of the rows in a list of commands.
listed() {
    "$program" "$@" --help | sed -En 's/^  ([a-z]+) .*/\1/p'
}

describe() {
    "$program" "$@" --help | sed 's/\\/\\e/g; s/-/\\-/g; s/ \[OPTION…\]/ [FLAG...]/' | awk '
        NR == 1 { next }
        NR == 2 { sub(/^ */, ""); print ".SS " $0; next }
        /^(Help|Application) Options:/ || /\\-\\-help/ { next }
        /^$/ { after_gap = 1; next }
        /^  \\-/ {
            split($0, cells, /  +/)
            print ".TP\n.B " cells[2] "\n\\&" cells[3]
            next
        }
        after_gap { print ".PP"; after_gap = 0 }
        /^  / { sub(/^  /, ""); print ".EX\n\\&" $0 "\n.EE"; next }
        { print "\\&" $0 }'
}

{
    sed "/^@COMMANDS@/,\$d; s/@VERSION@/$("$program" --version)/" "$template"
    for command in $(listed); do
        if [ "$command" = export ]; then
            for kind in $(listed export); do describe export "$kind"; done
        else
            describe "$command"
        fi
    done
    sed '1,/^@COMMANDS@/d' "$template"
} | gzip -9n >"$output"
