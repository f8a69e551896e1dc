#!/usr/bin/env bash
# compile.sh WORK OUT: cross-compiles CPython into one aarch64 executable that needs only glibc.
# WORK holds python/ and openssl/ (sources) and prefix/ (static libraries). This file is part of the cache key.
set -euo pipefail
work=$1 out=$2
prefix=$work/prefix/usr
jobs=$(nproc)
hardening="-fstack-protector-strong -D_FORTIFY_SOURCE=2"
export SOURCE_DATE_EPOCH=0 LC_ALL=C TZ=UTC

# The build needs a Python of the same version on this machine, and so does precompiling.
mkdir "$work/host" && cd "$work/host"
../python/configure --prefix=/ --without-ensurepip --disable-test-modules --without-static-libpython OPT="-DNDEBUG -O1"
make -j"$jobs"
make install DESTDIR="$out/host" COMPILEALL_OPTS=-j0

cd "$work/openssl"
# shellcheck disable=SC2086 # A list of flags.
./Configure linux-aarch64 --cross-compile-prefix=aarch64-linux-gnu- --prefix=/usr --libdir=lib --openssldir=/etc/ssl \
    no-shared no-module no-dso no-tests no-apps no-docs no-legacy no-engine no-quic no-comp no-autoload-config \
    -O2 -ffunction-sections -fdata-sections $hardening
make -j"$jobs" build_libs
make install_dev DESTDIR="$work/prefix"

mkdir "$work/target" && cd "$work/target"
{
    printf '%s\n' ac_cv_file__dev_ptmx=yes ac_cv_file__dev_ptc=no ac_cv_buggy_getaddrinfo=no
    printf 'py_cv_module_%s=n/a\n' _tkinter _curses _curses_panel readline _dbm _gdbm _bz2 _lzma _uuid
} >config.site
# Relative paths, so that the folder of the build does not end up in the result.
../python/configure --host=aarch64-linux-gnu --build="$(../python/config.guess)" --prefix=/usr/local/packages/edgemcp/python \
    --with-build-python="$out/host/bin/python3.13" --with-openssl=../prefix/usr --with-pkg-config=no \
    --disable-test-modules --without-ensurepip --without-static-libpython --without-readline \
    --with-computed-gotos --enable-ipv6 \
    CONFIG_SITE=./config.site MODULE_BUILDTYPE=static OPT="-DNDEBUG -O2" LIBSQLITE3_LIBS="-lsqlite3 -lm" LIBS=-lm \
    CFLAGS="$hardening -ffile-prefix-map=$work=." \
    CPPFLAGS="-I../prefix/usr/include -I../prefix/usr/include/aarch64-linux-gnu" \
    LDFLAGS="-L../prefix/usr/lib/aarch64-linux-gnu -Wl,--exclude-libs,ALL,--gc-sections,-z,relro,-z,now,-z,noexecstack"
make -j"$jobs"
make install DESTDIR="$work/installed" COMPILEALL_OPTS=-j0

installed=$work/installed/usr/local/packages/edgemcp/python
mkdir -p "$out/python/bin" "$out/python/lib" "$out/lib" "$out/licenses"
aarch64-linux-gnu-strip --strip-unneeded -o "$out/python/bin/python3" "$installed/bin/python3.13"
cp -r "$installed/lib/python3.13" "$out/python/lib/"
sed -i "s|$work|.|g; s|$out|.|g" "$out"/python/lib/python3.13/_sysconfigdata_*.py
# The wheels that are written in Rust need it.
cp "$(aarch64-linux-gnu-gcc -print-file-name=libgcc_s.so.1)" "$out/lib/"

cat "$work/python/LICENSE" "$work/python/Doc/license.rst" >"$out/licenses/python3.13.txt"
cp "$work/openssl/LICENSE.txt" "$out/licenses/openssl.txt"
cp "$prefix/share/doc/libsqlite3-dev/copyright" "$out/licenses/sqlite3.txt"
cp "$prefix/share/doc/zlib1g-dev/copyright" "$out/licenses/zlib.txt"
cp "$prefix/share/doc/libffi8/copyright" "$out/licenses/libffi.txt"
cat /usr/share/doc/libgcc-s1-arm64-cross/copyright /usr/share/common-licenses/GPL-3 >"$out/licenses/libgcc.txt"
