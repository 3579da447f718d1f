#!/bin/sh
# Writes the manual page from each command's --help, so the two cannot differ: manpage.sh SCG OUT
set -eu
scg=$1
template="$(dirname "$0")/scg.1.in"

# Keeps the lines as they are, without the options that every command has.
as_roff() {
    sed -e '1d' -e '/^Help Options:/,/^$/d' -e '/^  --json /d' -e '/^Application Options:/d' \
        -e '/^$/d' -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' \
        -e 's/ \[OPTION…\]/ [OPTION...]/' -e 's/^/\\\&/'
}

{
    sed -e '/^@COMMANDS@$/,$d' -e "s/@VERSION@/$("$scg" --version)/" "$template"
    "$scg" --help | sed -nE 's/^  ([a-z]+( [a-z-]+)?)  .*/\1/p' | while read -r command; do
        printf '.SS "scg %s"\n.nf\n' "$command"
        # shellcheck disable=SC2086 # a command is one word or two
        "$scg" $command --help | as_roff
        echo .fi
    done
    sed '1,/^@COMMANDS@$/d' "$template"
} >"$2"
