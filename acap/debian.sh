# shellcheck shell=bash
# A private apt for arm64 packages and newer sources. It uses this machine's mirror and changes nothing on the machine.
# apt checks every download against Debian's signed index.

CACHE=${EDGEMCP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/edgemcp}
APT_DIR=$CACHE/apt
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

fail() {
    echo "$0: $*" >&2
    exit 1
}

mirror_of() {
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sort -u | grep -m1 . ||
        fail "apt knows no '$1' mirror. Build on Debian 12 after apt-get update, or use make eap-docker."
}

private_apt() {
    "$1" -qq -o "Dir::Etc::SourceList=$APT_DIR/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State=$APT_DIR/state" -o "Dir::State::status=$APT_DIR/status" -o "Dir::Cache=$APT_DIR/cache" \
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
        -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

update_private_apt() {
    local main security
    main=$(mirror_of Debian)
    security=$(mirror_of Debian-Security)
    mkdir -p "$APT_DIR/state/lists/partial" "$APT_DIR/cache/archives/partial"
    touch "$APT_DIR/status"
    cat >"$APT_DIR/sources.list" <<EOF
deb [signed-by=$KEYRING] $main bookworm main
deb [signed-by=$KEYRING] $security bookworm-security main
deb-src [signed-by=$KEYRING] $main trixie main
deb-src [signed-by=$KEYRING] $security trixie-security main
EOF
    private_apt apt-get update --error-on=any >&2
}

source_version() {
    private_apt apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | {
        newest=0
        while read -r version; do
            if dpkg --compare-versions "$version" gt "$newest"; then newest=$version; fi
        done
        echo "$newest"
    }
}

binary_version() {
    private_apt apt-cache show --no-all-versions "$1" | sed -n 's/^Version: //p'
}

# unpack_binaries FOLDER PACKAGE...
unpack_binaries() {
    local downloads deb
    downloads=$(mktemp -d)
    (cd "$downloads" && private_apt apt-get download "${@:2}")
    for deb in "$downloads"/*.deb; do dpkg-deb --extract "$deb" "$1"; done
    rm -r "$downloads"
}

# unpack_source PACKAGE FOLDER PATTERN: upstream's code with Debian's patches, from the first whose name matches.
unpack_source() (
    mkdir "$2.src" "$2" && cd "$2.src" || exit
    private_apt apt-get source --download-only --only-source "$1=$(source_version "$1")" >&2
    tar -xf ./*.orig.tar.?z --strip-components=1 -C "$2"
    tar -xf ./*.debian.tar.xz
    [ -e debian/patches/series ] || exit 0
    sed -n "/$3/,\$p" debian/patches/series | sed 's/#.*//' | while read -r name _; do
        [ -z "$name" ] || patch --silent --strip=1 --directory "$2" <"debian/patches/$name"
    done
)
