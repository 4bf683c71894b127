"""Finds the files that repeat the sentences of a stored file, or of another file of the same run.

Only the first sentences of every file are compared. A file is read in full if they are known.
Files are identified by their checksums.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from itertools import accumulate, chain, pairwise, takewhile
from operator import eq
from typing import NamedTuple

from subcatdb.storage.fingerprints import Fingerprints, find_files_with_sentences, read_fingerprints
from subcatdb.storage.sql import Connection

OPENING_SENTENCE_COUNT = 10
"""The length of the opening of a file, by which related files are looked up."""

MIN_EDITED_SHARE = 0.8
MIN_EDITED_SENTENCE_COUNT = 10
"""An edited copy has at least this many sentences of the other file, and this share of them."""
MIN_COMMON_PREFIX_SHARE = 0.5
"""The lower share that suffices if the sentences are the first ones of both files."""


class OverlapKind(Enum):
    """How a file relates to another."""

    CONTAINED = auto()
    """The other file has the same sentences, or begins with all of them."""
    GROWN = auto()
    """The file begins with all sentences of the other, and has more."""
    EDITED = auto()
    """Most of the shorter file recurs in the longer one, but neither begins with the other."""


class Overlap(NamedTuple):
    """A file shares `sentence_count` sentences with the file that has `checksum`."""

    kind: OverlapKind
    checksum: str
    sentence_count: int
    is_equal: bool = False
    """Whether neither file has further sentences."""


def find_overlaps(
    connection: Connection | None,
    openings: Mapping[str, Fingerprints],
    get_fingerprints: Callable[[str], Fingerprints],
    ignored_checksums: Collection[str] = (),
) -> dict[str, list[Overlap]]:
    """Map the new files to their overlaps with each other and with the lexicon at `connection`.

    `openings` maps each new file to its first `OPENING_SENTENCE_COUNT` sentences, in input order.
    `get_fingerprints` returns all sentences of a new file. The stored files with
    `ignored_checksums` are treated as absent.
    """
    opening_counts = Counter(chain.from_iterable(map(set, openings.values())))
    holders = {}
    if connection and opening_counts:
        holders = find_files_with_sentences(connection, list(opening_counts), ignored_checksums)
    new_files: dict[str, Fingerprints] = {}
    sources_by_copy: dict[str, set[str]] = {}
    for checksum, opening in openings.items():
        known_count = sum(key in holders or opening_counts[key] > 1 for key in opening)
        # Otherwise it can overlap only a file that is shorter than the opening.
        is_known = 2 * known_count > len(opening)
        new_files[checksum] = get_fingerprints(checksum) if is_known else opening
        if is_known:
            # A sentence of several stored files is boilerplate, which identifies none of them.
            sources_by_copy[checksum] = {
                holders[key][0] for key in opening if len(holders.get(key, ())) == 1
            }
    first_sentences = {opening[0] for opening in openings.values() if opening}
    related_checksums = {
        *(checksum for key in first_sentences for checksum in holders.get(key, ())),
        *chain.from_iterable(sources_by_copy.values()),
    }
    stored_files = read_fingerprints(connection, sorted(related_checksums)) if connection else {}
    overlaps = find_prefix_overlaps(stored_files, new_files)
    for checksum, source_checksums in sources_by_copy.items():
        prefix_checksums = {overlap.checksum for overlap in overlaps[checksum]}
        for source_checksum in sorted(source_checksums - prefix_checksums):
            if count := count_edited_overlap(new_files[checksum], stored_files[source_checksum]):
                overlaps[checksum].append(Overlap(OverlapKind.EDITED, source_checksum, count))
    return overlaps


def find_prefix_overlaps(
    stored_files: Mapping[str, Fingerprints], new_files: Mapping[str, Fingerprints]
) -> dict[str, list[Overlap]]:
    """Map each of `new_files` to the files that contain it, and the `stored_files` that it extends.

    The list has the longest stored file that contains it, then a longest new file that does, and
    then the extended files from the longest to the shortest. Of equal files, the first is kept.
    """
    files = {**stored_files, **new_files}
    # A sum ignores the order within a line, which is not stored for repeated sentences.
    checksums_by_sum: dict[int, list[str]] = {}
    for checksum, fingerprints in files.items():
        checksums_by_sum.setdefault(sum(fingerprints), []).append(checksum)
    containers: dict[tuple[int, bool], str] = {}
    extended_files: dict[str, list[Overlap]] = {checksum: [] for checksum in new_files}
    for checksum in sorted(files, key=lambda checksum: -len(files[checksum])):
        for prefix_sum in filter(checksums_by_sum.__contains__, accumulate(files[checksum])):
            containers.setdefault((prefix_sum, checksum in new_files), checksum)
            prefix = checksums_by_sum[prefix_sum][0]
            is_shorter = len(files[prefix]) < len(files[checksum])
            if checksum in new_files and prefix in stored_files and is_shorter:
                extended_files[checksum].append(
                    Overlap(OverlapKind.GROWN, prefix, len(files[prefix]))
                )
    overlaps: dict[str, list[Overlap]] = {}
    for checksum, fingerprints in new_files.items():
        total, count = sum(fingerprints), len(fingerprints)
        overlaps[checksum] = [
            Overlap(OverlapKind.CONTAINED, container, count, len(files[container]) == count)
            for is_new in (False, True)
            if (container := containers.get((total, is_new), checksum)) != checksum
        ] + extended_files[checksum][::-1]
    return overlaps


def count_edited_overlap(first: Collection[int], second: Collection[int]) -> int:
    """Return how many sentences `first` and `second` share if one is an edited copy, or else 0.

    A sentence counts only if it has the same neighbour in both.
    """
    shorter, longer = sorted((first, second), key=len)
    shared_pairs = set(pairwise(shorter)).intersection(pairwise(longer))
    is_pair_shared = [False, *(pair in shared_pairs for pair in pairwise(shorter)), False]
    count = sum(map(any, pairwise(is_pair_shared)))
    prefix_length = sum(takewhile(bool, map(eq, shorter, longer, strict=False)))
    has_common_prefix = prefix_length >= MIN_COMMON_PREFIX_SHARE * len(shorter)
    is_edited = has_common_prefix or count >= MIN_EDITED_SHARE * len(shorter)
    return count if is_edited and count >= MIN_EDITED_SENTENCE_COUNT else 0
