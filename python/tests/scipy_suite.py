"""A pytest plugin that runs SciPy's own installed tests on ndfft.

PYTHONPATH=python/tests python -m pytest -p scipy_suite --pyargs scipy.fft scipy.signal
"""

import ndfft
import scipy.fft


def pytest_configure():
    scipy.fft.set_global_backend(ndfft.scipy_backend)
    scipy.fft.register_backend("scipy")  # For what ndfft declines.


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"ndfft: {ndfft.cache_stats()}")
