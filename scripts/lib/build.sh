# shellcheck shell=bash
# What the scripts share: configuring, building and testing. Nothing here reads input or changes the folder.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=third_party/packages.sh
source "$root/third_party/packages.sh"
# shellcheck source=scripts/lib/apt.sh
source "$root/scripts/lib/apt.sh"
# shellcheck source=scripts/lib/cuda.sh
source "$root/scripts/lib/cuda.sh"

# One compiler per core, as far as memory allows 1.5 GB for each.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemTotal/ { n = int($2 / 1500000); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo
}

# configure_release [CMAKE_OPTION...]
# Starts build/ afresh when the toolkits or compilers have changed, since CMake would not look again.
configure_release() {
  local stamp=$root/build/toolkit-fingerprint
  if [[ -f $root/build/build.ninja && -f $stamp && $(<"$stamp") == "$root $(toolkit_fingerprint)" ]]; then
    (($# == 0)) || cmake -S "$root" -B "$root/build" "$@" >/dev/null
    return
  fi
  choose_toolkit
  cmake -S "$root" --preset release --fresh -DREELAY_TESTS=OFF "${cuda_options[@]}" "$@" >/dev/null
  echo "$root $(toolkit_fingerprint)" >"$stamp"
}

# The tools that the distribution lacks go into a virtual environment of its Python, unless they are there already.
python_tools=$root/build-tools
install_python_tools() {
  local wanted=$root/third_party/python-tools.txt installed=$python_tools/installed.txt
  if cmp --silent "$wanted" "$installed" && "$python_tools/bin/python" -c 'import nanobind' 2>/dev/null; then return; fi
  say "Installing with pip, into $python_tools: $(grep -v '^#' "$wanted" | xargs)"
  /usr/bin/python3 -m venv --clear "$python_tools"
  "$python_tools/bin/python" -m pip install --quiet --requirement "$wanted" </dev/null >&2
  cp "$wanted" "$installed"
}

# configure_for_tests [CMAKE_OPTION...]
configure_for_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  install_python_tools
  configure_release -DREELAY_TESTS=ON -DREELAY_PYTHON=ON "-DPython_EXECUTABLE=$python_tools/bin/python" "$@"
}

# build FOLDER [TARGET...]
build() {
  local folder=$root/$1
  shift
  # The lock keeps two scripts out of one build. Ninja's words about having nothing to do are left out.
  flock "$folder" ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}" "$@" </dev/null |
    sed --unbuffered -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d' >&2
}

# run_unit_tests FOLDER [CTEST_OPTION...]
run_unit_tests() {
  LSAN_OPTIONS=${LSAN_OPTIONS:-print_suppressions=0:suppressions=$root/tests/known_leaks.supp} \
    ctest --test-dir "$root/$1" --parallel "$(nproc)" --timeout 600 --no-tests=error --output-on-failure --progress "${@:2}"
}

# run_program_tests FOLDER [PYTEST_OPTION...]
# The distribution's Python is the one that sees the packages from apt.
run_program_tests() {
  (cd "$root" && REELAY=$root/$1/reelay /usr/bin/python3 -m pytest --numprocesses auto --maxprocesses 8 "${@:2}")
}
