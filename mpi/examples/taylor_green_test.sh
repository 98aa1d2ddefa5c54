#!/usr/bin/env bash
# Usage: taylor_green_test.sh PROGRAM
set -euo pipefail

history() { mpi/testing/launch "$1" "$2" --size=24 --time=3 "${@:3}" | tail -n +2; }
one=$(history 1 "$1")
four=$(history 4 "$1")
echo "$one"

# The histories agree to the last digit printed. At first the energy is 1/8, and is lost at the
# rate 3 / (4 Re). Stretching of the vortices raises that rate, which viscosity alone would lower.
paste <(echo "$one") <(echo "$four") | awk '
  function near(a, b) { return a - b < 2e-12 && b - a < 2e-12 }
  !near($2, $5) || !near($3, $6) { bad = 1 }
  NR == 1 && !(near($2, 0.125) && near($3, 0.0075)) { bad = 1 }
  END { exit bad || NR != 4 || $3 < 0.01 }'

# With next to no viscosity, the dealiased equations keep their energy.
history 3 "$1" --reynolds=1e12 | awk 'END { exit NR != 4 || $2 < 0.12499 || $2 > 0.12501 }'
