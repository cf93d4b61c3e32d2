"""Prints a spec's digest, from docs/records.md alone. Needs Python 3.11."""
import hashlib
import re
import struct
import sys
import tomllib
from fnmatch import fnmatchcase

ORDERED = ["arms", "sandbox/repertoires", "sandbox/targets", "sandbox/descriptors", "contract/assert", "ladder/*/any", "ladder/*/all"]
STRING_OR_COMMENT = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#([^\n]*)'''


def is_at(path, pattern):
    parts = pattern.split("/")
    return len(path) == len(parts) and all(map(fnmatchcase, path, parts))


def string(text):
    return f"s{len(text.encode())}:{text}"


def encode(value, path):
    if isinstance(value, bool):
        return f"b{int(value)};"
    if isinstance(value, float) and not (value.is_integer() and abs(value) < 2**53):
        return f"f{struct.pack('>d', value).hex()};"
    if isinstance(value, (int, float)):
        return f"i{int(value)};"
    if isinstance(value, str):
        if "\n" in value and not is_at(path, "commands/*/run/*"):
            value = "\n".join(line.strip(" \t") for line in value.split("\n"))
        return string(value)
    if isinstance(value, list):
        return "[" + "".join(encode(item, path + [""]) for item in value) + "]"
    keys = list(value) if any(is_at(path, pattern) for pattern in ORDERED) else sorted(value, key=str.encode)
    return "{" + "".join(string(key) + encode(value[key], path + [key]) for key in keys) + "}"


with open(sys.argv[1], encoding="utf-8-sig", newline="") as file:
    text = file.read().replace("\r\n", "\n")
found = (match[1] for match in re.finditer(STRING_OR_COMMENT, text, re.DOTALL))
comments = [comment.strip(" \t") for comment in found if comment is not None]
print(hashlib.sha256(("gatec-1" + encode(tomllib.loads(text), []) + encode(comments, [])).encode()).hexdigest())
