#!/usr/bin/env bash
# Runs mpi_suite.py with the Python of mpi/environment.yml, on a package that has ndfft._mpi.
set -euo pipefail

cp -rL python/ndfft "$TEST_TMPDIR"
cp mpi/python/_mpi.abi3.so "$TEST_TMPDIR/ndfft"
export PYTHONPATH=$TEST_TMPDIR
exec mpi/testing/launch 3 "$NDFFT_MPI_PREFIX/bin/python" python/tests/mpi_suite.py
