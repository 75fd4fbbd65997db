#!/usr/bin/env bash
# Usage: sudo scripts/try-clean-debian.sh FOLDER [MIRROR]
# Makes two clean Debian 12 roots in FOLDER, a new folder, with debootstrap. The first clones the
# last commit and runs the README's two commands, then installs with CMake. The second gets only
# the package. Each then runs the example job as an ordinary user, away from the checkout.
# MIRROR is by default the one that this machine's apt uses.
set -euo pipefail
folder=$(realpath "${1:?name a new folder}")
# shellcheck disable=SC2016 # The field is apt's to expand.
mirror=${2:-$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)}
cd "$(dirname "$0")/.."

# Runs a script in a root. The mounts end with it.
inside() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount bash -ec 'mount --bind "$0" "$0"; cd "$0"; mount -t proc proc proc
        mount --rbind /dev dev; mount --rbind /sys sys; pivot_root . mnt; umount -l /mnt; cd /
        exec env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin bash -exc "$1"' "$folder/$1" "$2"
}

# $2 is the prefix that sppipe was installed in.
run_example() {
    inside "$1" "useradd -m tester; su - tester -c 'set -e
        cp -r $2/share/sppipe/examples .; sppipe run examples/configs/game.yaml
        test -s examples/out/game/summary.xlsx; test -s examples/out/game/runs/battle/b109/charts/overview.png'"
}

command -v debootstrap >/dev/null || apt-get install -qq debootstrap
mkdir "$folder"
debootstrap --variant=minbase bookworm "$folder/source" "$mirror" >"$folder/debootstrap.log"
cp -a "$folder/source" "$folder/package"

git clone -q --bare . "$folder/source/sppipe.git"
inside source 'apt-get update -qq; apt-get install -qq --no-install-recommends git >/dev/null
    git clone -q file:///sppipe.git /root/sppipe; cd /root/sppipe
    ./dev demo; ./dev package; cmake --install build >/dev/null; mv build/sppipe_*.deb /'
run_example source /usr/local

cp "$folder"/source/sppipe_*.deb "$folder/package"
inside package 'apt-get update -qq; apt-get install -qq --no-install-recommends /sppipe_*.deb >/dev/null'
run_example package /usr

inside source 'cd /root/sppipe; ./dev test'
echo "Both roots ran the example job, and the tests passed."
