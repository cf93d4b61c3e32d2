"""Times `gatec run` against the scripts beside this one, on made-up tables, and checks that they agree.

Run it on Linux with a Python that has pandas and SciPy: compare.py PATH-TO-GATEC
Each figure is of a whole process, and is the least of several runs.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def write_users(path, rows):
    """An A/B test's export, in no order."""
    rng = random.Random(1)
    with open(path, "w") as file:
        file.write("user,arm,country,converted,revenue\n")
        for row in range(rows):
            # A multiplier prime to the modulus scatters the ids and repeats none.
            user = row * 738_219_461 % 10**9
            arm = rng.choice(["control", "variant"])
            converted = rng.random() < (0.205 if arm == "variant" else 0.2)
            country = rng.choice(["de", "fr", "in", "us"])
            file.write(f"u{user:09},{arm},{country},{converted:d},{rng.lognormvariate(2, 1):.2f}\n")


def write_values(path, rows):
    rng = random.Random(1)
    path.write_text("item,x\n" + "".join(f"{item},{rng.gauss(0.2, 1):.6f}\n" for item in range(rows)))


def timed(command):
    """What the command prints as JSON, and what it costs."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    if status != 0:
        sys.exit(f"{command} failed")
    cost = {"wall_s": wall, "cpu_s": usage.ru_utime + usage.ru_stime, "peak_mib": usage.ru_maxrss / 1024}
    return json.loads(printed), cost


def gate(gatec, spec, data):
    with tempfile.TemporaryDirectory() as root:
        copy = Path(root, "gate.toml")
        copy.write_text(spec)
        subprocess.run([gatec, "freeze", copy], check=True, capture_output=True)
        verdict, cost = timed([gatec, "run", copy, "--data", data, "--json"])
    return {"verdict": verdict["verdict"], **verdict["tables"]["result"][0]}, cost


def least(repeats, run):
    results, costs = zip(*(run() for _ in range(repeats)))
    cost = {key: min(cost[key] for cost in costs) for key in costs[0]}
    if "seconds" in results[0]:
        cost["call_cpu_s"] = min(result["seconds"] for result in results)
    return results[0], {key: round(value, 4) for key, value in cost.items()}


def compare(options, name, data, **tolerance):
    spec = (HERE / f"{name}.toml").read_text()
    ours, our_cost = least(options.repeats, lambda: gate(options.gatec, spec, data))
    theirs, their_cost = least(options.repeats, lambda: timed([sys.executable, HERE / f"{name}.py", data]))
    numbers = (math.isclose(ours[key], theirs[key], **tolerance) for key in ours if key != "verdict")
    if ours["verdict"] != theirs["verdict"] or not all(numbers):
        sys.exit(f"{name}: gatec gives {ours}, and the script {theirs}")
    return {"gatec": our_cost, "script": their_cost}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gatec")
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.csv")
        for rows in options.rows:
            write_users(data, rows)
            print(json.dumps({"case": "table", "rows": rows, **compare(options, "table", data, rel_tol=1e-9)}))

        write_values(data, 1000)
        # The two draw different resamples. An end's own error is about 0.001.
        costs = compare(options, "bootstrap", data, abs_tol=0.005)
        # What the process costs besides its draws, to set against SciPy's call alone.
        spec = (HERE / "bootstrap.toml").read_text().replace("draws = 10000", "draws = 100")
        _, costs["gatec_100_draws"] = least(options.repeats, lambda: gate(options.gatec, spec, data))
        print(json.dumps({"case": "bootstrap", "rows": 1000, **costs}))


if __name__ == "__main__":
    main()
