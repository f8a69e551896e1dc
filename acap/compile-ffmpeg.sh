#!/usr/bin/env bash
# compile-ffmpeg.sh SOURCE OUT: cross-compiles the few parts of FFmpeg that EdgeMCP uses. This file is part of the cache key.
set -euo pipefail
source=$1 out=$2
export SOURCE_DATE_EPOCH=0 LC_ALL=C TZ=UTC
cd "$source"

# PyAV links to all seven libraries, so the unused ones are built empty.
# It names and copies only a stream that has a decoder. That is why the cameras' audio codecs are here, and av1,
# which decodes nothing without hardware.
./configure --arch=aarch64 --target-os=linux --cross-prefix=aarch64-linux-gnu- --prefix=/ \
    --enable-shared --disable-static --enable-small --disable-programs --disable-doc --disable-debug \
    --disable-everything --disable-autodetect --disable-network --disable-iamf \
    --enable-decoder=h264,hevc,mjpeg,av1,aac,opus,pcm_alaw,pcm_mulaw,pcm_s16le,pcm_s24le,adpcm_g726,adpcm_g726le \
    --enable-parser=h264,hevc,mjpeg,aac --enable-bsf=extract_extradata \
    --enable-demuxer=matroska,mov,mpjpeg --enable-muxer=mp4,matroska \
    --extra-cflags="-fstack-protector-strong -D_FORTIFY_SOURCE=2 -ffunction-sections -fdata-sections" \
    --extra-ldflags=-Wl,--gc-sections,-z,relro,-z,now,-z,noexecstack
grep -q 'FFMPEG_LICENSE "LGPL version 2.1 or later"' config.h
make -j"$(nproc)"

mkdir -p "$out/lib"
for library in avcodec avdevice avfilter avformat avutil swresample swscale; do
    cp "lib$library/lib$library.so".[0-9]* "$out/lib/"
done
cat LICENSE.md COPYING.LGPLv2.1 >"$out/license.txt"
