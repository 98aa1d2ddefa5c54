#!/usr/bin/env bash
# Usage: run_with_bazel.sh PYTHON TEST_FILE...
set -euo pipefail
export PYTHONPATH=$PWD/python PYTHONDONTWRITEBYTECODE=1
exec "$(realpath "$1")" -m pytest -q -p no:cacheprovider --junitxml="$XML_OUTPUT_FILE" "${@:2}"
