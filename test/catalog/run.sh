#!/usr/bin/env bash
# Holds the catalog against NVIDIA's headers from conda-forge and AMD's from Debian, which it downloads on the first run.
# Needs micromamba, and apt with its package lists.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Pinned, so that a new release cannot fail an unrelated change. Raise a version to learn what the catalog lacks.
packages=(
  cuda-cudart-dev_linux-64=13.2.75
  cuda-nvml-dev=13.2.51
  cuda-nvrtc-dev=13.2.51
  cusparselt=0.6.3.2 # conda-forge packs 0.8 without its header
  custatevec=1.12.0
  cutensor=2.6.0.4
  libcublas-dev=13.3.0.5
  libcudnn-dev=9.20.0.48
  libcufft-dev=12.2.0.37
  libcufile-dev=1.17.0.44
  libcurand-dev=10.4.2.51
  libcusolver-dev=12.1.0.51
  libcusparse-dev=12.7.9.17
  libnpp-dev=13.1.0.44
  libnvjitlink-dev=13.2.51
  libnvjpeg-dev=13.0.4.44
  libnvshmem-dev=3.5.19
  nccl=2.32.3.1
)

cache="${XDG_CACHE_HOME:-$HOME/.cache}/cuda-hygiene"
headers="$cache/headers-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)"

if [[ ! -d $headers ]]; then
  mkdir -p "$cache"
  scratch=$(mktemp -d "$cache/install.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/headers"
  # One at a time, as they ask for different CUDA versions. Five come with binaries; only the headers are kept.
  for package in "${packages[@]}"; do
    echo "Installing $package"
    CONDA_OVERRIDE_CUDA=13.2 CONDA_PKGS_DIRS="$scratch/packages" micromamba create --yes --no-deps \
      --prefix "$scratch/prefix" --override-channels --channel conda-forge "$package" >"$scratch/log" 2>&1 ||
      { cat "$scratch/log" >&2; exit 1; }
    for folder in "$scratch"/prefix/{,targets/*/}include; do
      if [[ -d $folder ]]; then cp -RL "$folder/." "$scratch/headers"; fi
    done
    rm -rf "$scratch/prefix"
  done
  mv "$scratch/headers" "$headers"
fi

# Only unpacked, so this needs no root.
rocm_packages=(libamdhip64-dev libhiprand-dev libhipsparse-dev librocrand-dev librocsparse-dev)
rocm="$cache/rocm-$(echo "${rocm_packages[*]}" | cksum | cut -d' ' -f1)"

if [[ ! -d $rocm ]]; then
  unpacked=$(mktemp -d "$cache/install.XXXXXX")
  trap 'rm -rf "${scratch:-}" "$unpacked"' EXIT
  (cd "$unpacked" && apt-get download -q "${rocm_packages[@]}")
  for archive in "$unpacked"/*.deb; do dpkg --extract "$archive" "$unpacked"; done
  mv "$unpacked/usr/include" "$rocm"
fi

CUDA_HEADERS="$headers:$rocm" npx vitest run --config test/catalog/vitest.config.ts
