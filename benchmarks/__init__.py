"""Measurements. Each module is a program, and `python -m benchmarks` runs them all."""

import os

# Before numpy loads, as the command line does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
