#!/usr/bin/env bash
# Prints the folder of the aarch64 Python runtime, compiling it first unless the cache has these versions and flags.
set -euo pipefail
shopt -s inherit_errexit
here=$(dirname "$(realpath "$0")")
# shellcheck source=acap/debian.sh
. "$here/debian.sh"

for program in aarch64-linux-gnu-gcc gcc make patch perl xz; do
    command -v "$program" >/dev/null ||
        fail "$program is missing. Run: apt-get install $(xargs <"$here/build-packages.txt")"
done

mkdir -p "$CACHE"
exec 9>"$CACHE/lock" && flock 9
update_private_apt

# Name, version and licence: the cache key, and the start of the SBOM.
components="python3.13 $(source_version python3.13) PSF-2.0
openssl $(source_version openssl) Apache-2.0
sqlite3 $(binary_version libsqlite3-dev) blessing
zlib $(binary_version zlib1g-dev) Zlib
libffi $(binary_version libffi-dev) MIT
libgcc $(dpkg-query --show --showformat '${Version}' libgcc-s1-arm64-cross) GPL-3.0-or-later WITH GCC-exception-3.1"
key=$({ echo "$components" && dpkg-query --show libc6-dev-arm64-cross && cat "$here/compile.sh"; } | sha256sum | cut -c-16)
runtime=$CACHE/runtime-$key

if [ ! -e "$runtime/components.txt" ]; then
    echo "Compiling the runtime, once. It takes about 15 minutes on two cores; the log is $runtime.log" >&2
    work=$CACHE/work
    rm -rf "$work" "$runtime" && mkdir -p "$work/prefix" "$runtime"
    # The patches before the security fixes impose Debian's own layout.
    unpack_source python3.13 "$work/python" ^CVE-
    unpack_source openssl "$work/openssl" ^CVE-
    unpack_binaries "$work/prefix" libsqlite3-dev zlib1g-dev libffi-dev libffi8
    find "$work/prefix" -name '*.so*' -delete # So that they are linked statically.
    "$here/compile.sh" "$work" "$runtime" >"$runtime.log" 2>&1 || fail "compiling failed:
$(tail -n 30 "$runtime.log")"
    echo "$components" >"$runtime/components.txt"
    rm -rf "$work"
fi
echo "$runtime"
