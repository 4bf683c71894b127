"""Input files for tests."""

import random
import re
from pathlib import Path

SAMPLE_PATH = Path(__file__).parents[2] / "examples" / "sample.txt"


def make_german_text(sentence_count, seed=0):
    """Return `sentence_count` lines, each a sentence drawn with replacement from the sample."""
    sentences = re.findall(r"(?<=\. )[A-Z][\w ,]+\.", SAMPLE_PATH.read_text(encoding="utf-8"))
    return "".join(f"{line}\n" for line in random.Random(seed).choices(sentences, k=sentence_count))


def write_file(path, text):
    """Write `text` to `path`, creating its directory, and return `path`."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
