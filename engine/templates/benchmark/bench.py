"""Times two ways of counting words.

Put your own benchmark here. All that a gate needs is a line of JSON on stdout.
"""

import argparse
import collections
import hashlib
import itertools
import json
import random
import timeit


def old(words):
    return {word: len(list(run)) for word, run in itertools.groupby(sorted(words))}


def new(words):
    return collections.Counter(words)


VERSIONS = {"old": old, "new": new}
VOCABULARIES = {"few-words": 100, "many-words": 5000}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["answer", "time"])
    parser.add_argument("version", choices=VERSIONS)
    parser.add_argument("workload", choices=VOCABULARIES)
    parser.add_argument("--repetition", type=int, default=0, help="seeds the input")
    options = parser.parse_args()

    vocabulary = [f"word{number}" for number in range(VOCABULARIES[options.workload])]
    words = random.Random(options.repetition).choices(vocabulary, k=20_000)
    count = VERSIONS[options.version]
    if options.task == "answer":
        answer = json.dumps(count(words), sort_keys=True)
        print(json.dumps({"checksum": hashlib.sha256(answer.encode()).hexdigest()}))
    else:
        # The fastest of several tries is the one that the rest of the machine disturbed least.
        print(json.dumps({"seconds": min(timeit.repeat(lambda: count(words), number=1, repeat=7))}))


if __name__ == "__main__":
    main()
