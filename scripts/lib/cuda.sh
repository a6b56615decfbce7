# shellcheck shell=bash
# Finds a CUDA Toolkit that the driver can run, and a host compiler that it accepts. Needs apt.sh.

oldest_cuda=12
oldest_gcc=12
toolkit_parents=(/usr/local /opt /usr/lib)
driver_file=/proc/driver/nvidia/version
# The first driver for each major version of CUDA.
first_driver=([12]=525 [13]=580)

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

has_nvidia_driver() { nvidia-smi --list-gpus >/dev/null 2>&1 || [[ -e $driver_file ]]; }

# The newest CUDA that the driver knows, such as 12.2; nothing without a driver.
driver_cuda_version() {
  local version release major
  version=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA[A-Z ]*Version *: *\([0-9]*\.[0-9]*\).*/\1/p') || true
  release=$(sed -n 's/^NVRM.* \([0-9]\{3,\}\)\.[0-9].*/\1/p' "$driver_file" 2>/dev/null) || true
  if [[ -z $version && -n $release ]]; then
    version=$((oldest_cuda - 1)).0
    for major in "${!first_driver[@]}"; do
      if ((release >= first_driver[major])); then version=$major.0; fi
    done
  fi
  echo "$version"
}

# By default the program has no machine code for cards after Hopper, and their driver compiles its PTX.
needs_ptx() {
  [[ -z ${CUDAARCHS:-} && $(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) =~ [0-9]{2}\. ]]
}

# driver_runs MAJOR.MINOR
# A driver runs the machine code of every toolkit of its major version, but no PTX that is newer than itself.
# Without a driver the build is for another machine, and any toolkit will do.
driver_runs() {
  local driver
  driver=$(driver_cuda_version)
  [[ -z $driver ]] || ((${1%.*} < ${driver%.*})) && return
  ((${1%.*} == ${driver%.*})) && { ((${1#*.} <= ${driver#*.})) || ! needs_ptx; }
}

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
  echo "architectures ${CUDAARCHS:-}${CUDACXX:+ forced}"
  if has_nvidia_driver; then echo "driver $(driver_cuda_version)"; fi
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
  local package=nvidia-cuda-toolkit driver version answer
  driver=$(driver_cuda_version)
  if [[ -n $driver ]] && ((${driver%.*} < oldest_cuda)); then
    say "The NVIDIA driver is too old for CUDA $oldest_cuda. To use the GPU, install driver ${first_driver[oldest_cuda]} or later."
    return 1
  fi
  version=$(offered_version $package | sed -n 's/^\([0-9]*\.[0-9]*\).*/\1/p')
  say "There is an NVIDIA driver here, but no usable CUDA Toolkit $oldest_cuda or later."
  if [[ -z $version ]] || ((${version%.*} < oldest_cuda)) || ! driver_runs "$version" || is_installed $package; then
    say "Get CUDA Toolkit ${driver:-$oldest_cuda} from https://developer.nvidia.com/cuda-toolkit-archive; the next run will find it."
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
    elif [[ -z ${CUDACXX:-} ]] && ! driver_runs "$version"; then
      say "Passing over $nvcc: CUDA $version is too new for the driver, which runs CUDA $(driver_cuda_version)."
    elif compiler=$(find_host_compiler "$nvcc"); then
      driver_runs "$version" || say "The driver here cannot run CUDA $version, which CUDACXX asks for."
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
