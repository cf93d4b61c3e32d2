"""The interval of bootstrap.toml from scipy.stats.bootstrap: bootstrap.py FILE."""

import json
import sys
import time

import numpy
from scipy import stats

values = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=1)
started = time.perf_counter()
result = stats.bootstrap((values,), numpy.mean, n_resamples=10_000, method="percentile", rng=1)
seconds = time.perf_counter() - started
lower, upper = result.confidence_interval
print(json.dumps({"verdict": "GO" if lower > 0 else "STOP", "lower": lower, "upper": upper, "seconds": seconds}))
