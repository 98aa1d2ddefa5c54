#!/usr/bin/env bash
# Runs the parts that are quick on a CPU, and checks that each case writes a time.
set -euo pipefail

tr ' ' '\t' >"$TEST_TMPDIR/table.tsv" <<'END'
name group op dtype shape strides axes lengths norm
half classic rfftn f16 4x100 - 1 128 ortho
planes planar ifftn c64 3x8x6 - 1,2 - backward
END
benchmarks/gpu/gpu_benchmark --cpu --bursts=1 --calls=1 --table="$TEST_TMPDIR/table.tsv" \
  --parts=default,fused,round_trip,enqueue,cold_plan --figures="$TEST_TMPDIR/figures.tsv"

awk -F '\t' '$3 == "us" && $4 > 0 {print $1 "/" $2}' "$TEST_TMPDIR/figures.tsv" |
  diff - <(printf '%s\n' {half,planes}/default {half,planes}/fused half/{round_trip,cpu} \
    enqueue/{ExecuteInto,Fft} {half,planes}/cold_plan)
