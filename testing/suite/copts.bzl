"""Compiler options for tests."""

# For code that only describes cases. Optimizing it would take far longer than running it.
QUICK_TO_COMPILE = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]
