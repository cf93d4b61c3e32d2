"""Trains a logistic regression to tell the inside of a noisy disc from the outside.

Put your own experiment here. All that a gate needs is a line of JSON on stdout.
"""

import argparse
import json
import math
import random


def points(rng, count):
    for _ in range(count):
        x, y = rng.gauss(0, 1), rng.gauss(0, 1)
        yield x, y, math.hypot(x - 0.5, y) + rng.gauss(0, 0.25) < 1.25


def features(x, y, extra, rng):
    if extra == "products":
        return [1, x, y, x * x, x * y, y * y]
    if extra == "noise":
        return [1, x, y] + [rng.gauss(0, 1) for _ in range(3)]
    return [1, x, y]


def chance(weights, row):
    return 0.5 + 0.5 * math.tanh(sum(w * v for w, v in zip(weights, row)) / 2)


def fit(rows, rng, epochs=10, rate=0.05):
    weights = [0.0] * len(rows[0][0])
    for epoch in range(1, epochs + 1):
        rng.shuffle(rows)
        for row, label in rows:
            step = rate * (label - chance(weights, row))
            weights = [w + step * v for w, v in zip(weights, row)]
        print(f"epoch {epoch} of {epochs}")  # Not JSON, so it goes to the cell's log.
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--extra", choices=["none", "products", "noise"], default="none")
    parser.add_argument("--probe", action="store_true", help="describe the data and train nothing")
    options = parser.parse_args()

    # The data come first, so that every arm of a seed sees the same points.
    rng = random.Random(options.seed)
    data = list(points(rng, 1000))
    if options.probe:
        inside = sum(label for _, _, label in data) / len(data)
        print(json.dumps({"minority_share": min(inside, 1 - inside)}))
        return

    rows = [(features(x, y, options.extra, rng), label) for x, y, label in data]
    train, test = rows[:500], rows[500:]
    weights = fit(train, rng)
    right = sum((chance(weights, row) > 0.5) == label for row, label in test)
    print(json.dumps({"accuracy": right / len(test)}))


if __name__ == "__main__":
    main()
