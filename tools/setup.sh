#!/bin/sh
# Installs whichever of the given Debian packages are missing.
set -eu
if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install its equivalents of these Debian packages:"
    echo "  $*"
    exit 0
fi

installed() { dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed'; }
missing=
for package in "$@"; do
    # Any gnuplot will do, and Debian's builds of it exclude each other.
    if [ "$package" = gnuplot-nox ] && command -v gnuplot >/dev/null; then continue; fi
    installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || { echo "Ask an administrator to run: apt-get install$missing" >&2; exit 1; }
    sudo=sudo
fi
echo "Installing:$missing"
$sudo apt-get update -qq || echo "The package lists could not all be updated; going on with those at hand." >&2
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
