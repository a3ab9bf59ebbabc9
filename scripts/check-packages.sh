#!/usr/bin/env bash
# Builds the Python wheel and the npm tarball, installs each outside the checkout, and tests it there.
#
#   scripts/check-packages.sh [python] [npm]    (default: both)
#
# The wheel is built with the Cargo profile PROFILE, by default dev, and tested with PYTHON. The tarball's test needs Chromium,
# the page's tools, and PENTAD or else target/debug/pentad.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
away=$(mktemp -d)
trap 'rm -r "$away"' EXIT

check_python() {
  cd "$away"
  "${PYTHON:-python3}" -m venv venv
  local -x PATH=$away/venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1
  pip install --quiet --disable-pip-version-check --requirement "$root/bindings/python/tests/requirements.txt"
  (cd "$root" && maturin build --profile "${PROFILE:-dev}" --compatibility linux --out "$away")
  pip install --quiet --disable-pip-version-check "$(echo "$away"/*.whl)[pettingzoo]"
  python "$root/examples/quickstart.py"
  pytest --quiet -p no:cacheprovider --import-mode importlib "$root/bindings/python/tests"
  python -m mypy.stubtest --mypy-config-file "$root/pyproject.toml" pentad._native
  (cd "$root" && mypy bindings/python/pentad scripts examples)
}

check_npm() {
  (cd "$root/bindings/npm" && npm pack --silent --pack-destination "$away")
  PENTAD_TARBALL=$(echo "$away"/*.tgz) node --test "$root/web/tests/package/npm.test.js"
}

[ $# -gt 0 ] || set -- python npm
for package in "$@"; do
  case $package in
    python) check_python ;;
    npm) check_npm ;;
    *)
      echo "usage: $0 [python] [npm]" >&2
      exit 2
      ;;
  esac
done
