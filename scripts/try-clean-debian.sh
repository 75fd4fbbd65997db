#!/usr/bin/env bash
# Usage: sudo [SUITE=trixie] scripts/try-clean-debian.sh FOLDER [MIRROR]
# Makes two clean Debian roots in FOLDER, a new folder, with debootstrap. The first clones the
# last commit and runs the README's two commands, then installs with CMake. The second gets only
# the package. Each then runs the example job as an ordinary user, away from the checkout.
# SUITE is by default bookworm, Debian 12. MIRROR is by default the one that this machine's apt uses.
set -euo pipefail
folder=$(realpath "${1:?name a new folder}")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/debian-roots.sh
. scripts/debian-roots.sh

# $2 is the prefix that sppipe was installed in.
run_example() {
    inside "$folder/$1" "useradd -m tester; su - tester -c 'set -e
        cp -r $2/share/sppipe/examples .; sppipe run examples/configs/game.yaml
        test -s examples/out/game/summary.xlsx; test -s examples/out/game/runs/battle/b109/charts/overview.png'"
}

mkdir "$folder"
make_root "${SUITE:-bookworm}" "$folder/source" "${2:-}"
cp -a "$folder/source" "$folder/package"

git clone -q --bare . "$folder/source/sppipe.git"
inside "$folder/source" 'apt-get update -qq; apt-get install -qq --no-install-recommends git >/dev/null
    git clone -q file:///sppipe.git /root/sppipe; cd /root/sppipe
    ./dev demo; ./dev package; cmake --install build >/dev/null; mv build/sppipe_*.deb /'
run_example source /usr/local

cp "$folder"/source/sppipe_*.deb "$folder/package"
inside "$folder/package" 'apt-get update -qq
    apt-get install -qq --no-install-recommends /sppipe_*.deb >/dev/null'
run_example package /usr

inside "$folder/source" 'cd /root/sppipe; ./dev test'
echo "Both roots ran the example job, and the tests passed."
