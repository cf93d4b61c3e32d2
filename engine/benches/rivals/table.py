"""The rule of table.toml with pandas and SciPy: table.py FILE."""

import json
import math
import sys

import pandas
from scipy import stats

table = pandas.read_csv(sys.argv[1], usecols=["user", "arm", "converted", "revenue"])
if table.duplicated(["user", "arm"]).any():
    sys.exit("a user is repeated")
variant, control = (table[table.arm == arm] for arm in ("variant", "control"))

pooled = table.converted.mean()
spread = math.sqrt(pooled * (1 - pooled) * (1 / len(variant) + 1 / len(control)))
p = stats.norm.sf((variant.converted.mean() - control.converted.mean()) / spread)
welch = stats.ttest_ind(variant.revenue, control.revenue, equal_var=False)
lower = welch.confidence_interval(0.95).low
print(json.dumps({"verdict": "GO" if p < 0.05 and lower > -0.5 else "STOP", "p": p, "lower": lower}))
