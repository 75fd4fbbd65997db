#!/usr/bin/env bash
# Usage: sudo scripts/try-portable.sh ARCHIVE FOLDER [MIRROR]
# Tries the portable archive in bare roots of Debian 12 and 13, as an ordinary user: the example job,
# with its mail sent over TLS to a server on this machine's loopback, a UTF-16 file in a tar, and a
# recording. Both roots must draw the same pictures. They are made in FOLDER, unless they are there.
# This machine needs openssl and python3-aiosmtpd.
set -euo pipefail
archive=$(realpath "${1:?name the archive}")
folder=$(realpath "${2:?name a folder}")
# shellcheck source=scripts/debian-roots.sh
. "$(dirname "$0")/debian-roots.sh"

start_mail_server() {
    rm -rf "$folder/mail"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost \
        -addext subjectAltName=DNS:localhost -keyout "$folder/key.pem" -out "$folder/ca.pem" 2>/dev/null
    port=$(/usr/bin/python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    /usr/bin/python3 -m aiosmtpd --nosetuid --listen "127.0.0.1:$port" --tlscert "$folder/ca.pem" \
        --tlskey "$folder/key.pem" --class aiosmtpd.handlers.Mailbox "$folder/mail" &
    server=$!
    trap 'kill $server' EXIT
}

# Runs in the root, in the user's home.
as_the_user() {
    set -eux
    mkdir 'my tools: é' bin
    tar -xzf /sppipe.tar.gz -C 'my tools: é' --strip-components 1
    ln -s "$PWD/my tools: é/bin/sppipe" bin
    PATH=$PWD/bin:$PATH
    cp -r my*/share/sppipe/examples/. .
    printf 'mail: {smtp: "smtp://localhost:%s", from: "Zoë <perf@example.com>", to: [team@example.com]}\n' \
        "$1" >>configs/game.yaml

    # The archive's own authorities do not know the server.
    if sppipe run configs/game.yaml >refused.log 2>&1; then exit 1; fi
    grep 'self-signed certificate' refused.log
    SSL_CERT_FILE=/ca.pem sppipe run configs/game.yaml --build b109 >job.log || [ $? -eq 1 ]
    grep '^FAIL' job.log
    for file in summary.xlsx index.html runs/battle/b109/{charts/overview.png,report.html,report.xlsx}; do
        test -s "out/game/$file"
    done

    printf 'metric,value\nms,42\n' | iconv -t UTF-16 >numbers.csv
    tar -cf '战斗 ทดสอบ.tar' numbers.csv
    sppipe run '战斗 ทดสอบ.tar' --out numbers 2>said
    if grep -v '^sppipe: ' said; then exit 1; fi
    grep '"user.ms"' numbers/summary.json

    sppipe trace cpu_load --target local recorded -d 2s \
        --workload 'env >seen; cat /proc/self/maps >>seen; sleep 2'
    sppipe run runs/recorded --out local
    grep '"cpu_load.avg"' local/summary.json
    grep libc seen
    if grep 'my tools' seen; then exit 1; fi
}

mkdir -p "$folder"
start_mail_server
for suite in bookworm trixie; do
    root=$folder/$suite
    [ -d "$root" ] || make_root "$suite" "$root" "${3:-}"
    install -m 644 "$archive" "$root/sppipe.tar.gz"
    install -m 644 "$folder/ca.pem" "$root"
    { declare -f as_the_user && echo "as_the_user $port"; } >"$root/try.sh"
    inside "$root" 'test ! -e /usr/share/fonts; test ! -e /etc/ssl/certs; rm -rf /home/tester
        id tester || useradd tester; install -d -o tester /home/tester; su - tester -c "bash /try.sh"'
done
diff -r "$folder"/{bookworm,trixie}/home/tester/out/game/runs/battle/b109/charts
[ "$(grep -lr '^Content-Type: image/png' "$folder/mail/new" | wc -l)" -eq 2 ]
echo "The archive ran in both roots, and both mails arrived."
