#!/usr/bin/env bash
# Prints the folder of the aarch64 FFmpeg libraries, compiling them first unless the cache has this version and these flags.
# Run runtime.sh first: it checks the tools and updates Debian's index.
set -euo pipefail
shopt -s inherit_errexit
here=$(dirname "$(realpath "$0")")
# shellcheck source=acap/debian.sh
. "$here/debian.sh"

exec 9>"$CACHE/ffmpeg.lock" && flock 9
component="ffmpeg $(source_version ffmpeg) LGPL-2.1-or-later"
key=$({ echo "$component" && dpkg-query --show libc6-dev-arm64-cross && cat "$here/compile-ffmpeg.sh"; } | sha256sum | cut -c-16)
ffmpeg=$CACHE/ffmpeg-$key

if [ ! -e "$ffmpeg/components.txt" ]; then
    echo "Compiling FFmpeg, once. It takes a few minutes on two cores; the log is $ffmpeg.log" >&2
    work=$CACHE/ffmpeg-work
    rm -rf "$work" "$ffmpeg" && mkdir -p "$work" "$ffmpeg"
    unpack_source ffmpeg "$work/ffmpeg" .
    "$here/compile-ffmpeg.sh" "$work/ffmpeg" "$ffmpeg" >"$ffmpeg.log" 2>&1 || fail "compiling failed:
$(tail -n 30 "$ffmpeg.log")"
    # The LGPL asks that a release comes with this source.
    mkdir "$ffmpeg/source" && cp "$work"/ffmpeg.src/ffmpeg_* "$ffmpeg/source/"
    echo "$component" >"$ffmpeg/components.txt"
    rm -rf "$work"
fi
echo "$ffmpeg"
