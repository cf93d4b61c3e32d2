"""Writes cases.jsonl from SciPy and statsmodels: `python make_cases.py`.

A row holds a function, its arguments and the values wanted: one for each side (less, greater,
two-sided) or bound (lower, upper) that it takes. Where gatec differs on purpose, `why` gives the
reason and `reference` what the libraries say. `draws` marks a Monte Carlo estimate.
"""

import json
import math
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import scipy
import statsmodels
from scipy import stats
from statsmodels.stats import proportion, weightstats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

warnings.simplefilter("ignore")
rng = np.random.default_rng(1)
rows = []
SIDES = ["less", "greater", "two-sided"]
DRAWS = 20_000


def sides(test):
    return lambda *args: [test(*args, alternative=side).pvalue for side in SIDES]


def table(k1, n1, k2, n2):
    return [[k1, n1 - k1], [k2, n2 - k2]]


def permuted(samples, statistic, kind, draws):
    return sides(lambda **side: stats.permutation_test(
        samples, statistic, permutation_type=kind, n_resamples=draws, rng=1, batch=20_000, **side))()


def mcnemar_p(a, b):
    return [*sides(stats.binomtest)(a, a + b)[:2], mcnemar([[0, a], [b, 0]], exact=True).pvalue]


REFERENCE = {
    "mean": np.mean,
    "sd": lambda x: np.std(x, ddof=1),
    "se": stats.sem,
    "median": np.median,
    "quantile": np.quantile,
    "iqm": lambda x: stats.trim_mean(x, 0.25),
    "prob_improvement": lambda x, y: stats.mannwhitneyu(x, y, method="asymptotic").statistic / (len(x) * len(y)),
    "binom_p": sides(stats.binomtest),
    "mcnemar_p": mcnemar_p,
    "fisher_p": sides(lambda *counts, **side: stats.fisher_exact(table(*counts), **side)),
    "prop_z_p": lambda k1, n1, k2, n2: [
        proportion.proportions_ztest([k1, k2], [n1, n2], alternative=side)[1]
        for side in ["smaller", "larger", "two-sided"]],
    "wilson": lambda k, n, level: stats.binomtest(k, n).proportion_ci(level, method="wilson"),
    "newcombe": lambda *args: proportion.confint_proportions_2indep(*args[:4], method="newcomb", alpha=1 - args[4]),
    "sign_p": lambda d: sides(stats.binomtest)(int((d > 0).sum()), int((d != 0).sum())),
    "t_p": sides(lambda d, **side: stats.ttest_1samp(d, 0, **side)),
    "t_ci": lambda d, level: stats.ttest_1samp(d, 0).confidence_interval(level),
    "welch_p": sides(lambda x, y, **side: stats.ttest_ind(x, y, equal_var=False, **side)),
    "welch_ci": lambda x, y, level: stats.ttest_ind(x, y, equal_var=False).confidence_interval(level),
    "tost_p": lambda d, low, high: weightstats.DescrStatsW(d).ttost_mean(low, high)[0],
    "welch_tost_p": lambda x, y, low, high: weightstats.ttost_ind(x, y, low, high, usevar="unequal")[0],
    "wilcoxon_p": sides(stats.wilcoxon),
    "mann_whitney_p": sides(stats.mannwhitneyu),
    "permutation_p": lambda d, draws: permuted([d], np.mean, "samples", 10 * DRAWS),
    "permutation2_p": lambda x, y, draws: permuted(
        [x, y], lambda x, y, axis: x.mean(axis) - y.mean(axis), "independent", 10 * DRAWS),
    "holm": lambda p: multipletests(p, method="holm")[1],
    "bh": lambda p: multipletests(p, method="fdr_bh")[1],
    "norm_cdf": stats.norm.cdf,
    "norm_ppf": stats.norm.ppf,
    "t_cdf": stats.t.cdf,
    "t_ppf": stats.t.ppf,
    "beta_cdf": stats.beta.cdf,
    "beta_ppf": stats.beta.ppf,
}


def ramp(start, step, count):
    """A long sample, written short."""
    return {"start": start, "step": step, "count": count}


def reference(name, args):
    def expand(arg):
        if isinstance(arg, dict):
            return arg["start"] + arg["step"] * np.arange(arg["count"], dtype=float)
        return np.array(arg, dtype=float) if isinstance(arg, list) else arg

    return encode(REFERENCE[name](*map(expand, args)))


def encode(values):
    return [v if math.isfinite(v) else str(v) for v in map(float, np.ravel(values))]


def case(name, *args, **extra):
    rows.append({"function": name, "args": args, "want": reference(name, args), **extra})


def differs(why, name, *args, want=math.nan):
    """A case with a rule of our own. A single wanted value stands for every side or bound."""
    try:
        theirs = reference(name, args)
    except (ValueError, TypeError, IndexError, ArithmeticError) as error:
        theirs = type(error).__name__
    rows.append({"function": name, "args": args, "want": encode(want), "why": why, "reference": theirs})


def sample(n, shift=0.3, decimals=6):
    return np.round(rng.normal(shift, 1, n), decimals).tolist()


def distributions():
    tails = [0, 1e-100, 1e-20, 1e-6, 0.025, 0.3, 0.499, 0.5, 0.6, 0.975, 1 - 1e-10, 1]
    for x in [-37, -20, -8.5, -3, -1.96, -0.7, -1e-10, 0, 0.3, 1, 2.5, 9]:
        case("norm_cdf", x)
    for p in [*tails, 1e-300, 0.5 + 1e-12, -0.1, 1.1]:
        case("norm_ppf", p)
    for df in [0.5, 1, 2, 4.37, 9, 100, 1e4, 1e6, 1e9, 1e30]:
        for x in [-1e120, -1e6, -30, -2.2, -1e-6, 0, 0.8, 6]:
            case("t_cdf", x, df)
        for p in tails[2 if df < 1 else 0:]:
            case("t_ppf", p, df)
    differs("SciPy overflows; this is 1 / (pi x)", "t_cdf", -1e200, 1, want=1e-200 / math.pi)
    case("t_ppf", 1e-200, 1)
    for a, b in [(0.1, 0.2), (0.5, 0.5), (1, 1), (2, 5), (16, 565), (300, 0.7), (3, 1e7), (2e6, 3e6), (1e8, 1e8)]:
        for x in [-1, 0, 1, 2, *stats.beta.ppf([1e-25, 0.001, 0.45, 0.9], a, b)]:
            case("beta_cdf", x, a, b)
        for p in [0, 1e-25, 1e-6, 0.025, 0.5, 0.975, 1 - 1e-10, 1, -0.1, 1.1]:
            case("beta_ppf", p, a, b)
    for name, shape in product(["t_cdf", "t_ppf"], [0, -1]):
        case(name, 0.3, shape)
    for name, shapes in product(["beta_cdf", "beta_ppf"], [(0, 1), (1, 0), (-1, 2)]):
        case(name, 0.3, *shapes)


def counts():
    trials = [(0, 1), (1, 1), (5, 5), (7, 8), (0, 10), (3, 10), (5, 10), (33, 40), (109, 579),
              (44_700, 90_189), (1_499_000, 5_000_000), (2_503_000, 5_000_000), (3, 9_000_000)]
    for k, n in trials:
        for p in [0, 1e-6, 0.05, 0.3, 0.5, 1]:
            case("binom_p", k, n, p)
        for level in [0.5, 0.95, 0.9999]:
            case("wilson", k, n, level)
    for a, b in [(76, 11), (47, 30), (74, 18), (0, 1), (5, 0), (4, 4), (4, 5), (900, 3), (2_000_000, 2_004_000)]:
        case("mcnemar_p", a, b)
    differs("no disagreements", "mcnemar_p", 0, 0, want=1)
    tables = [(16, 580, 109, 579), (8279, 45_489, 8502, 44_700), (20_119, 45_489, 20_034, 44_700),
              (0, 1, 1, 1), (3, 3, 0, 3), (0, 5, 0, 7), (5, 5, 7, 7), (2, 4, 2, 4), (1, 10, 9, 10),
              (300, 300, 0, 300), (2, 5_000_000, 11, 4_000_000), (1, 2, 5, 3_000_000),
              (1_000_000, 3_000_000, 1_002_500, 3_000_000), (400_000, 2_000_000, 1_010_000, 5_000_000)]
    for n1, n2 in rng.integers(1, 40, (40, 2)).tolist():
        tables.append((int(rng.integers(n1 + 1)), n1, int(rng.integers(n2 + 1)), n2))
    for cells in tables:
        case("fisher_p", *cells)
        case("prop_z_p", *cells)
        case("newcombe", *cells, 0.95)
    for k, n in [(-1, 5), (6, 5), (2.5, 5), (2, 5.5), (0, 0), (1, 1e300)]:
        for name, *rest in [("binom_p", 0.5), ("wilson", 0.95), ("fisher_p", 2, 5), ("prop_z_p", 2, 5)]:
            differs("not successes among trials", name, k, n, *rest)
        differs("not successes among trials", "newcombe", 2, 5, k, n, 0.95)
    for bad in [-1, 1.5]:
        differs("not a count", "mcnemar_p", bad, 3)
        differs("not a probability", "binom_p", 1, 3, bad)
    differs("whole on paper", "binom_p", 0.07 * 100, 8, 0.5, want=reference("binom_p", [7, 8, 0.5]))


def samples():
    paired = [[-0.66, -0.32, -0.65, 0.53, 0.8, 0.59], [0.554, 0.335, 0.294], [1, 2, 3, 4, 5], [1, -1],
              [0, 0, 1, 2, -2, 3], [1e9 + 1, 1e9 + 2, 1e9 + 4]]
    paired += [sample(n, decimals=decimals) for n, decimals in product([2, 7, 13, 14, 50, 51, 120], [0, 1, 6])]
    for d in [*paired, ramp(-499_000.25, 1, 1_000_000)]:
        for name in ["mean", "sd", "se", "median", "iqm"]:
            case(name, d)
        for q in [0, 0.05, 0.7, 1]:
            case("quantile", d, q)
        if isinstance(d, dict) or len(set(d)) > 1:
            for name, *rest in [("sign_p",), ("t_p",), ("wilcoxon_p",), ("t_ci", 0.9), ("tost_p", -1, 0.8)]:
                case(name, d, *rest)
        if isinstance(d, list) and any(d) and len(d) < 100:
            case("permutation_p", d, DRAWS, **({"draws": DRAWS} if len(d) > 16 else {}))
    case("permutation_p", sample(17), 2**17)
    sizes = [(2, 2), (3, 5), (8, 8), (9, 8), (9, 9), (40, 2), (8, 60), (30, 45)]
    unpaired = [(sample(m, 0.6, decimals), sample(n, 0, decimals)) for (m, n), decimals in product(sizes, [1, 6])]
    unpaired += [([1, 1, 1], [2, 3, 5]), ([4, 5, 6], [1, 2, 3]), ([1, 2, 3], [1, 2, 3]),
                 (ramp(100.5, 211, 8), ramp(0, 1, 2000)), (ramp(900, 1, 1_000_000), ramp(0, 2, 500_000))]
    for x, y in unpaired:
        for name, *rest in [("prob_improvement",), ("welch_p",), ("mann_whitney_p",), ("welch_ci", 0.95),
                            ("welch_tost_p", -1, 1.5)]:
            case(name, x, y, *rest)
        if isinstance(x, list):
            sampled = math.comb(len(x) + len(y), len(x)) > 2**16
            case("permutation2_p", x, y, DRAWS, **({"draws": DRAWS} if sampled else {}))
    for p in [[0.03], [4.211e-13, 0.06755, 3.101e-9], [0.01, 0.01, 0.04, 0, 1], (rng.random(49) ** 4).tolist()]:
        case("holm", p)
        case("bh", p)


def edges():
    some, flat = [1, 2, 4], [0.1 + 0.2, 0.3, 0.3]
    for name in ["mean", "sd", "se", "median", "iqm", "t_p", "wilcoxon_p"]:
        case(name, [])
        case(name, [2.5])
    for name, *rest in [("quantile", 0.5), ("sign_p",), ("permutation_p", 9), ("permutation2_p", some, 9),
                        ("mann_whitney_p", some), ("prob_improvement", some), ("welch_p", some)]:
        differs("an empty sample", name, [], *rest)
    for name, *rest in [("t_ci", 0.95), ("tost_p", -9, 9), ("welch_p", some), ("welch_ci", some, 0.95),
                        ("welch_tost_p", some, -9, 9)]:
        differs("one value has no variance", name, [1], *rest)
    for d in [[0, 0, 0], [2, 2, 2], flat]:
        for name, *rest in [("t_p",), ("t_ci", 0.95), ("tost_p", -9, 9), ("welch_p", [1, 1]),
                            ("welch_ci", [1, 1], 0.95), ("welch_tost_p", [1, 1], -9, 9)]:
            differs("no variance on paper", name, d, *rest)
    for n, (name, *rest) in product([3, 60], [("sign_p",), ("wilcoxon_p",), ("permutation_p", 9)]):
        differs("all zeros are no evidence", name, [0] * n, *rest, want=1)
    for level in [0, 1, -0.5, 95]:
        for name, *rest in [("t_ci", some), ("welch_ci", some, some), ("wilson", 0, 5), ("newcombe", 0, 5, 5, 5)]:
            differs("not a level", name, *rest, level)
    for low, high in [(9, -9), (1, 1)]:
        differs("an empty margin", "tost_p", some, low, high)
        differs("an empty margin", "welch_tost_p", some, some, low, high)
    for bad in [-0.1, 1.1]:
        differs("not a probability", "quantile", some, bad)
        differs("not a probability", "holm", [0.01, bad])
        differs("not a probability", "bh", [0.01, bad])
    case("mann_whitney_p", [1, 1], [1, 1, 1])
    case("mann_whitney_p", [1], [2])
    case("permutation2_p", [1, 1], [1, 1, 1], 9)
    differs("one value has two signs", "permutation_p", [2], 9, want=[1, 0.5, 1])
    differs("one value can be dealt", "permutation2_p", [5], some, 9, want=[1, 0.25, 0.5])
    differs("no draws", "permutation_p", ramp(1, 1, 17), 0)
    differs("cancels on paper", "mean", [0.1, 0.2, -0.3], want=0)
    differs("equal on paper", "sd", flat, want=0)
    differs("the squares overflow in NumPy", "sd", [1e200, 2e200, 3e200], want=1e200)
    differs("the squares underflow in NumPy", "sd", [1e-200, 2e-200, 3e-200], want=1e-200)
    for name, noisy, clean in [("wilcoxon_p", [[0.1 + 0.2, -0.3, 1, 2]], [[0.3, -0.3, 1, 2]]),
                               ("mann_whitney_p", [[0.1 + 0.2, 1, 2], [0.3, 0]], [[0.3, 1, 2], [0.3, 0]]),
                               ("prob_improvement", [flat, [0.3]], [[0.3] * 3, [0.3]]),
                               ("permutation_p", [[0.1, 0.2, -0.3], 9], [[1, 2, -3], 9])]:
        differs("tied on paper", name, *noisy, want=reference(name, clean))


for group in [distributions, counts, samples, edges]:
    group()
header = {"scipy": scipy.__version__, "statsmodels": statsmodels.__version__, "numpy": np.__version__}
lines = [json.dumps(row, separators=(",", ":")) + "\n" for row in [header, *rows]]
Path(__file__).with_name("cases.jsonl").write_text("".join(lines), newline="\n")
