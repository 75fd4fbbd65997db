# shellcheck shell=bash
# Minimal Debian systems in folders, for the scripts that try sppipe on them. They need root.

# make_root SUITE FOLDER [MIRROR]: MIRROR is by default the one that this machine's apt uses.
make_root() {
    local mirror
    # shellcheck disable=SC2016 # The field is apt's to expand.
    mirror=${3:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    command -v debootstrap >/dev/null || apt-get install -qq debootstrap
    debootstrap --variant=minbase "$1" "$2" "${mirror:?name a Debian mirror}" >"$2.log"
}

# inside FOLDER SCRIPT: runs the script in that root. The mounts end with it.
inside() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount bash -ec 'mount --bind "$0" "$0"; cd "$0"; mount -t proc proc proc
        mount --rbind /dev dev; mount --rbind /sys sys; pivot_root . mnt; umount -l /mnt; cd /
        exec env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin bash -exc "$1"' "$1" "$2"
}
