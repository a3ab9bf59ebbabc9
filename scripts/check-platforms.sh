#!/usr/bin/env bash
# Runs the bench with NEON under qemu and with simd128 in Node, from x86-64 Linux. It fails if a
# signature is not the pinned one, or if the search used another instruction set.
#
#   scripts/check-platforms.sh [neon] [simd128]    (default: both)
#
# neon needs Rust's target aarch64-unknown-linux-gnu, and Debian's gcc-aarch64-linux-gnu,
# libc6-dev-arm64-cross and qemu-user. simd128 needs the target wasm32-unknown-unknown, and Node.
set -euo pipefail
cd "$(dirname "$0")/.."
readonly built=${CARGO_TARGET_DIR:-target}

# Builds examples/signature.rs for TARGET as PROGRAM. Further arguments go to rustc.
build() {
  local -r target=$1 program=$2
  # Little optimisation and no assertions make the build and the run together shortest.
  cargo build --locked --lib --no-default-features --target "$target" \
    --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false \
    --config profile.dev.debug-assertions=false --config profile.dev.incremental=false
  # `cargo build --example` would also build the tests' dependencies, which need an operating system.
  rustc --edition 2024 --target "$target" examples/signature.rs -o "$program" "${@:3}" \
    --extern "pentad=$built/$target/debug/libpentad.rlib" -L "$built/$target/debug/deps" -L "$built/debug/deps"
}

# Runs a command, which must succeed and name the instruction set SET.
expect() {
  local -r set=$1
  local line
  if line=$("${@:2}") && [[ $line == "$set "* ]]; then
    echo "$line"
  else
    echo "the $set check failed: $line" >&2
    exit 1
  fi
}

[ $# -gt 0 ] || set -- neon simd128
for set in "$@"; do
  case $set in
    neon)
      build aarch64-unknown-linux-gnu "$built/signature-arm" -C linker=aarch64-linux-gnu-gcc
      expect neon qemu-aarch64 -L /usr/aarch64-linux-gnu "$built/signature-arm"
      ;;
    simd128)
      build wasm32-unknown-unknown "$built/signature.wasm"
      expect simd128 node scripts/run-wasm.mjs "$built/signature.wasm"
      ;;
    *)
      echo "usage: $0 [neon] [simd128]" >&2
      exit 2
      ;;
  esac
done
