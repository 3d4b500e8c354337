#!/bin/sh
# --on through a real sshd, which listens on loopback and runs as an unprivileged user.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

if [ ! -x "$BUILD_DIR/sshd/usr/sbin/sshd" ]; then
    echo "Skipped. First run: scripts/unpack-packages $BUILD_DIR/sshd native openssh-server"
    exit 77
fi

# The user "far" exists only for this sshd, through nss_wrapper.
user=$(id -u)
group=$(id -g)
if [ "$user" -eq 0 ]; then
    user=65534
    group=65534
    set -- setpriv --reuid=$user --regid=$group --clear-groups
fi
mkdir -p far/temporary
cp -R "$BUILD_DIR/sshd" far/sshd
cp "$BUILD_DIR/tests/harness/frame_writer_pie" far/game
echo "far:x:$user:$group::$scratch/far:/bin/sh" >far/passwd
echo "far:x:$group:" >far/group
ssh-keygen -q -t ed25519 -N '' -f key
ssh-keygen -q -t ed25519 -N '' -f far/host-key
cp key.pub far/keys
cat >far/config <<END
ListenAddress 127.0.0.1
HostKey "$scratch/far/host-key"
AuthorizedKeysFile keys
PasswordAuthentication no
KbdInteractiveAuthentication no
StrictModes no
PidFile none
SetEnv "TMPDIR=$scratch/far/temporary"
END
# Newer releases are several programs.
for part in Session Auth; do
    program=$scratch/far/sshd/usr/lib/openssh/sshd-$(echo $part | tr SA sa)
    [ ! -x "$program" ] || echo "Sshd${part}Path \"$program\"" >>far/config
done
chown -R "$user:$group" far
chmod 711 .

server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
for port in $(shuf -i 20000-32000 -n 20); do
    : >server-log
    "$@" env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD="$scratch/far/passwd" \
        NSS_WRAPPER_GROUP="$scratch/far/group" LD_LIBRARY_PATH="$(printf '%s:' "$scratch"/far/sshd/usr/lib/*-linux-*)" \
        "$scratch/far/sshd/usr/sbin/sshd" -D -e -f "$scratch/far/config" -p "$port" 2>server-log &
    until [ -s server-log ]; do sleep 0.05; done
    if grep -q 'Server listening' server-log; then
        server=$!
        break
    fi
done
[ -n "$server" ] || fail "sshd did not start: $(cat server-log)"

echo "[127.0.0.1]:$port $(cat far/host-key.pub)" >known
cat >config <<END
Host far
HostName 127.0.0.1
Port $port
User far
IdentityFile key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile known
BatchMode yes
KexAlgorithms curve25519-sha256
END
on='ssh -F config far'
[ "$($on id -u)" -ne 0 ] || fail "the far side runs as root"

# From the fourth measurement on, this kills the sshd process that holds the connection.
cat >cutting <<'END'
#!/bin/sh
case $1 in *--sample=*) echo >>measurements ;; esac
[ "$(wc -l <measurements)" -lt 4 ] || set -- "kill -s KILL \$PPID; $1"
exec ssh -F config far "$1"
END
chmod +x cutting
: >measurements
small_build vector
exits 1 poolbench sweep --on ./cutting --build small-build --workload small.ini --allocator glibc,mimalloc --rounds 2 --out run
has err "--on './cutting'" 'add --resume'
lines run/samples.jsonl 3
lines run/samples.jsonl 3 '"status":"ok"'
cp run/samples.jsonl before

exits 0 poolbench sweep --resume --out run --on "$on"
lines run/samples.jsonl 6 '"status":"ok"'
head -n 3 run/samples.jsonl | cmp - before
has run/summary.csv small,,vector,mimalloc,frame_ns
[ -z "$(ls far/temporary)" ] || fail "files were left on the far side"

# A program that is running when the connection is cut ends, and is measured again. Its parent is the launcher.
cut='mkdir cut 2>/dev/null && exec flock held sh -c "kill -s KILL $(cut -d " " -f 4 /proc/$PPID/stat); sleep 100"'
exits 0 poolbench sweep --on "$on" --program "a=$cut; ./game 7000 1" --allocator jemalloc --rounds 2 --out program
has program/summary.csv a,jemalloc,frame_ns,7000,
flock -w 20 far/held true || fail "the program was left running"
[ -f far/held ] || fail "the connection was not cut"
[ -z "$(ls far/temporary)" ] || fail "files were left on the far side"
