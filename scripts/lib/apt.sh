# shellcheck shell=bash
# Installs packages. Everything is said on standard error, since standard output may carry video.

say() { printf '%s\n' "$*" >&2; }

is_installed() { [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$1" 2>/dev/null) == *" installed"* ]]; }

# The version that apt would install; nothing if it has none.
offered_version() { LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'; }

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt, so nothing is installed. third_party/README.md lists what Reelay needs."
    return
  fi
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    say "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
  say "Installing with apt: ${missing[*]}"
  apt_get update || say "Some package lists could not be updated; going on with the others."
  apt_get install --yes --no-install-recommends "${missing[@]}"
}
