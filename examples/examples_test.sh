#!/usr/bin/env bash
# Runs each example as `bazel run` would. They check their own numbers.
set -euo pipefail
export BUILD_WORKING_DIRECTORY=$TEST_TMPDIR

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

expect_picture() {
  local picture=$1
  shift
  "$@"
  [[ $(head -c 4 "$TEST_TMPDIR/$picture" | tail -c 3) == PNG ]] || fail "$* drew no $picture"
}

expect_refusal() {
  local words=$1 output
  shift
  output=$("$@" 2>&1) && fail "$* succeeded"
  [[ $output == *"$words"* && $output != *$'\n'* ]] || fail "$* said: $output"
}

# The README's first C++ block is quick_start.cc, which prints what its comment says. Its Python
# block is quick_start.py.
awk '/^```cpp$/ {inside = 1; next} inside && /^```$/ {exit} inside' README.md |
  diff - examples/quick_start.cc
awk '/^```python$/ {inside = 1; next} inside && /^```$/ {exit} inside' README.md |
  diff - examples/quick_start.py
printed=$(examples/quick_start)
grep -qx ".*// ${printed% }" examples/quick_start.cc || fail "quick_start printed $printed"

spectrum=examples/spectrum/spectrum
expect_picture demo_spectrum.png $spectrum
expect_picture flow.png examples/flow/flow --size=32
expect_picture flow_spectrum.png $spectrum --device=cpu flow.png
examples/op_graph/op_graph

: >"$TEST_TMPDIR/empty.wav"
echo 'These are no samples.' >"$TEST_TMPDIR/text.wav"
head -c 2000 "$TEST_TMPDIR/flow.png" >"$TEST_TMPDIR/cut.png"
expect_refusal 'missing.wav: No such file' $spectrum missing.wav
expect_refusal 'empty.wav: the file is empty' $spectrum empty.wav
expect_refusal 'text.wav: neither a PNG nor' $spectrum text.wav
expect_refusal 'cut.png: the PNG is damaged' $spectrum cut.png
expect_refusal '--output is the input' $spectrum flow.png --output=./flow.png
expect_refusal '--device is "tpu"' $spectrum --device=tpu
expect_refusal 'b is one argument too many' $spectrum a b
