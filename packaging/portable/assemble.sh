#!/usr/bin/env bash
# Usage: assemble.sh BUILD FOLDER
# Fills the new FOLDER with the portable archive's files: what CMake installs, and all that the
# program takes from this Debian or Ubuntu machine, with the terms of each package.
set -euo pipefail
here=$(dirname "$0") build=$1 top=$2
terms=$top/share/doc/sppipe/third-party
taken=()

# take FOLDER FILE...: copies the files, and notes them for their terms.
take() {
    mkdir -p "$1"
    cp --dereference --target-directory "$@"
    taken+=("${@:2}")
}

take_libraries() {
    local program=$top/lib/program libraries loader late
    loader=$(ldd "$program" | awk '$1 ~ /^\// { print $1 }')
    # The program names those that it loads late. glibc loads libgcc_s when a thread exits.
    late=$(strings "$program" | grep -xE 'lib[[:alnum:]_.-]+\.so\.[0-9]+' | paste -sd:)
    mapfile -t libraries < <("$loader" --preload "$late:libgcc_s.so.1" --list "$program" |
        awk '$2 == "=>" { print $3 }')
    take "$top/lib" "${libraries[@]}"
    # A process is named after the file that was started, so the loader is called sppipe.
    take "$top/lib/loader" "$loader"
    mv "$top/lib/loader/${loader##*/}" "$top/lib/loader/sppipe"
    # Mail headers and archives can be in any character set.
    cp -r "$(dirname "$(realpath "$loader")")/gconv" "$top/lib"
    take "$top/lib/locale/C.utf8" /usr/lib/locale/C.utf8/LC_CTYPE
}

take_data() {
    local data=$top/share/sppipe authorities=(/usr/share/ca-certificates/mozilla/*.crt)
    take "$top/share/fonts" /usr/share/fonts/truetype/{dejavu/DejaVuSans{,-Bold}.ttf,wqy/wqy-microhei.ttc}
    cp "$here/fonts.conf" "$data"
    # Mozilla's, and not /etc/ssl, which also has those that only this machine trusts.
    cat "${authorities[@]}" >"$data/authorities.pem"
    taken+=("${authorities[0]}")
}

# dpkg knows a file by one of its two names, below /usr or not.
package_names() {
    local paths owners path
    paths=$(realpath "${taken[@]}")
    owners=$(sed 'p; s|^/usr||' <<<"$paths" | xargs -d '\n' dpkg-query --search 2>/dev/null || true)
    while read -r path; do
        [[ $owners == *"${path#/usr}"* ]] || { echo "No package owns $path" >&2 && return 1; }
    done <<<"$paths"
    grep -v '^\(local \)\?diversion ' <<<"$owners" | sed 's|: /.*||'
    # These are inside the program.
    ls "$terms"
}

write_terms() {
    local packages package
    packages=$(package_names | sort -u)
    for package in $packages; do
        cp "/usr/share/doc/${package%:*}/copyright" "$terms/${package%:*}"
    done
    cp -rL /usr/share/common-licenses "$terms"
    {
        sed "s|@SYSTEM@|$(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release)|" "$here/SOURCES.in"
        # shellcheck disable=SC2016 # The fields are dpkg's to expand.
        xargs dpkg-query --show -f '${Package;-28}${source:Package}=${source:Version}\n' <<<"$packages"
    } >"$terms/SOURCES"
}

mkdir "$top" "$top/lib"
cmake --install "$build" --prefix "$top" --strip >/dev/null
mv "$top/bin/sppipe" "$top/lib/program"
gcc -O2 -Wall -Wextra -Werror -static -s "$here/launcher.c" -o "$top/bin/sppipe"
take_libraries
take_data
write_terms
