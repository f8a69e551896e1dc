#!/usr/bin/env bash
# stage.sh FOLDER: lays out the package's files there, ready to be packed.
set -euo pipefail
stage=$(realpath -m "$1")
cd "$(dirname "$(realpath "$0")")/.."
umask 022
python=.venv/bin/python
library=$stage/python/lib/python3.13
packages=$library/site-packages

$python -m acap.manifest >/dev/null # Refuses a bad vendor before the long steps.
runtime=$(acap/runtime.sh)
[ ! -e "$stage" ] || [ -e "$stage/edgemcp" ] || rmdir "$stage"
rm -rf "$stage" && mkdir -p "$stage"
install -m 755 acap/edgemcp "$stage/"
cp -r "$runtime/python" "$runtime/lib" "$runtime/licenses" LICENSE "$stage/"
cp -r app/edgemcp/web/console "$stage/html"
$python -m acap.manifest >"$stage/manifest.json"

wheel=$(mktemp -d)
trap 'rm -r "$wheel"' EXIT
$python -m hatchling build --target wheel --directory "$wheel" >/dev/null 2>"$wheel/log" || { cat "$wheel/log" >&2 && exit 1; }
add_wheels() {
    .venv/bin/uv pip install --quiet --python "$python" --target "$packages" --link-mode copy --no-deps \
        --python-platform aarch64-manylinux_2_28 --python-version 3.13 --only-binary :all: "$@"
}
add_wheels --require-hashes -r requirements/camera.txt
add_wheels "$wheel"/*.whl

# shellcheck disable=SC2046 # The list is meant to be split and expanded.
(cd "$library" && rm -rf -- $(sed 's/#.*//' "$OLDPWD/acap/prune.txt"))
$python -m acap.inventory "$stage" "$runtime/components.txt"
find "$library" -name __pycache__ -prune -exec rm -r {} +
find "$library" -type f -regextype posix-extended -regex '.*(\.(pyi|pyx|pxd|pxi|c|cpp|h|md|rst)|/py\.typed)' -delete
find "$packages" -type f -path '*.dist-info/*' ! -name METADATA ! -name entry_points.txt -delete
find "$stage" -type f -name '*.so*' -exec aarch64-linux-gnu-strip --strip-unneeded {} +

# Bytecode in place of the sources: compiling at each start would take a camera a minute.
PYTHONHASHSEED=0 "$runtime/host/bin/python3.13" -B -W ignore -m compileall -q -b --invalidation-mode unchecked-hash \
    -s "$stage" -p /usr/local/packages/edgemcp "$library"
find "$library" -name '*.py' -delete
find "$stage" -type d -empty -delete
mkdir -p "$library/lib-dynload" # Python looks for it to find its home.

# With any wider mode the app installs, but the camera silently sets up no proxy for it.
chmod -R u=rwX,go=rX "$stage"
find "$stage" -type f -exec chmod 644 {} +
chmod 755 "$stage/edgemcp" "$stage/python/bin/python3"
