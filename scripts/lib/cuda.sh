# shellcheck shell=bash
# Finds a CUDA Toolkit and a host compiler that it accepts. Needs apt.sh.

oldest_cuda=12
oldest_gcc=12
toolkit_parents=(/usr/local /opt /usr/lib)

# Every nvcc on this machine, the preferred first. CUDACXX rules out all others.
list_toolkits() {
  local nvcc parent
  {
    if [[ -n ${CUDACXX:-} ]]; then
      command -v "$CUDACXX" || say "CUDACXX names no program: $CUDACXX"
    else
      printf '%s\n' "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "${CUDA_PATH:+$CUDA_PATH/bin/nvcc}" "$(command -v nvcc)"
      for parent in "${toolkit_parents[@]}"; do
        printf '%s\n' "$parent/cuda/bin/nvcc"
        printf '%s\n' "$parent"/cuda-*/bin/nvcc | sort --version-sort --reverse
      done
    fi
  } | while IFS= read -r nvcc; do
    if [[ -x $nvcc ]]; then realpath "$nvcc"; fi
  done | awk '!seen[$0]++'
}

toolkit_version() { "$1" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p'; }

has_nvidia_driver() { nvidia-smi --list-gpus >/dev/null 2>&1 || [[ -e /proc/driver/nvidia/version ]]; }

# The default compiler, then the installed versions of GCC that have enough of C++20, newest first.
list_host_compilers() {
  printf '%s\n' "${CUDAHOSTCXX:-${CXX:-g++}}"
  compgen -c g++- | awk -F- -v oldest="$oldest_gcc" 'NF == 2 && $2 + 0 >= oldest' | sort -u --version-sort --reverse
}

# Changes whenever `choose_toolkit` might choose otherwise.
toolkit_fingerprint() {
  local nvcc
  while IFS= read -r nvcc; do echo "$nvcc $(toolkit_version "$nvcc")"; done < <(list_toolkits)
  list_host_compilers
  echo "architectures ${CUDAARCHS:-}"
  if has_nvidia_driver; then echo driver; fi
}

# Prints what nvcc says of a small program, and fails as nvcc does.
try_host_compiler() {
  local scratch status=0
  scratch=$(mktemp --directory)
  printf '#include <cmath>\n#include <span>\n__global__ void probe() {}\n' >"$scratch/probe.cu"
  "$1" -std=c++20 -ccbin "$2" -c "$scratch/probe.cu" -o "$scratch/probe.o" 2>&1 </dev/null || status=$?
  rm -r "$scratch"
  return $status
}

# Prints the path of a compiler that this nvcc accepts, installing one if need be.
find_host_compiler() {
  local nvcc=$1 compiler complaint='' newest version
  while IFS= read -r compiler; do
    if complaint=$(try_host_compiler "$nvcc" "$compiler"); then
      command -v "$compiler"
      return
    fi
  done < <(list_host_compilers)

  newest=$(sed -n 's/.*gcc versions later than \([0-9]*\).*/\1/p' <<<"$complaint" | head -n 1)
  for ((version = ${newest:-0}; version >= oldest_gcc; version--)); do
    compiler=g++-$version
    if [[ -n $(offered_version "$compiler") ]] && install_packages "$compiler" &&
      complaint=$(try_host_compiler "$nvcc" "$compiler"); then
      command -v "$compiler"
      return
    fi
  done
  say "$nvcc works with no compiler here: $(grep -m 1 -i error <<<"$complaint")"
  return 1
}

# Succeeds if the distribution's toolkit was installed.
offer_toolkit() {
  local package=nvidia-cuda-toolkit version answer
  version=$(offered_version $package)
  say "There is an NVIDIA driver here, but no usable CUDA Toolkit $oldest_cuda or later."
  if [[ -z $version ]] || ((${version%%[!0-9]*} < oldest_cuda)) || is_installed $package; then
    say "Get one from https://developer.nvidia.com/cuda-downloads; the next run will find it."
    return 1
  fi
  if [[ -t 0 && -t 2 ]]; then
    read -r -p "Install the distribution's $package $version (several GB)? [y/N] " answer
    [[ $answer == [yY]* ]] && install_packages $package && return
  fi
  say "To use the GPU, run 'sudo apt-get install $package'; the next run will find it."
  return 1
}

# Sets `cuda_options` for the first toolkit that works.
use_installed_toolkit() {
  local nvcc version compiler
  while IFS= read -r nvcc; do
    version=$(toolkit_version "$nvcc")
    if [[ -z $version ]] || ((${version%.*} < oldest_cuda)); then
      say "Passing over $nvcc: CUDA ${version:-of unknown version} is older than $oldest_cuda."
    elif compiler=$(find_host_compiler "$nvcc"); then
      say "Building with CUDA $version ($nvcc, $compiler)."
      cuda_options=(-DREELAY_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_HOST_COMPILER=$compiler")
      return
    fi
  done < <(list_toolkits)
  return 1
}

# Sets `cuda_options`, an array for CMake.
choose_toolkit() {
  use_installed_toolkit && return
  has_nvidia_driver && offer_toolkit && use_installed_toolkit && return
  say "Building without CUDA: filters will run on the CPU."
  # shellcheck disable=SC2034  # The caller reads it.
  cuda_options=(-DREELAY_CUDA=OFF)
}
