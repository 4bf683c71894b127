"""Learn the noun vectors of `fillers … by group` from the fillers of a large lexicon.

    python -m build.models.learn_noun_vectors LEXICON

Overwrites subcatdb/query_language/noun_vectors.npz. A noun's contexts are the slots of verbs that
it fills. Their positive pointwise mutual information is reduced by a truncated SVD.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

import subcatdb
from subcatdb.query_language.noun_groups import (
    VECTORS_PATH,
    find_compound_head,
    write_noun_vectors,
)

MAX_NOUN_COUNT = 20_000
MIN_CONTEXT_COUNT = 10
DIMENSION_COUNT = 100
CONTEXT_SMOOTHING_EXPONENT = 0.75
COMPOUND_HEAD_PSEUDO_COUNT = 15
"""A compound that occurs in this many contexts gets half of its vector from its last part."""

# The logarithm limits the weight of boilerplate and of fixed expressions.
COOCCURRENCES_SQL = rf"""
WITH pairs AS (
    SELECT lower(head) AS noun, concat_ws(' ', lemma, slot, preposition) AS context,
        1 + ln(sum(count)) AS weight
    FROM fillers
    WHERE head_type = 'noun' AND slot IN ('n', 'a', 'd', 'g', 'p')
        AND regexp_full_match(head, '\p{{Lu}}\p{{Ll}}+')
    GROUP BY ALL
), nouns AS (
    SELECT noun FROM pairs GROUP BY noun ORDER BY count(*) DESC, noun LIMIT {MAX_NOUN_COUNT}
)
SELECT noun, context, weight FROM pairs SEMI JOIN nouns USING (noun)
QUALIFY count(*) OVER (PARTITION BY context) >= {MIN_CONTEXT_COUNT} ORDER BY noun, context
"""


def learn_vectors(rows: Sequence[Sequence]) -> tuple[list[str], numpy.ndarray]:
    """Return the nouns and their vectors, for the `rows` of `COOCCURRENCES_SQL`."""
    row_indexes: dict[str, int] = {}
    column_indexes: dict[str, int] = {}
    row_numbers = numpy.array([row_indexes.setdefault(row[0], len(row_indexes)) for row in rows])
    column_numbers = numpy.array(
        [column_indexes.setdefault(row[1], len(column_indexes)) for row in rows]
    )
    weights = numpy.array([row[2] for row in rows])
    noun_totals = numpy.bincount(row_numbers, weights)
    context_shares = numpy.bincount(column_numbers, weights) ** CONTEXT_SMOOTHING_EXPONENT
    context_shares /= context_shares.sum()
    pmi = numpy.log(weights / noun_totals[row_numbers] / context_shares[column_numbers])
    matrix = csr_array((pmi.clip(min=0).astype(numpy.float32), (row_numbers, column_numbers)))
    context_counts = numpy.bincount(row_numbers)
    # The first component is shared by all nouns.
    left, singular_values, _ = randomized_svd(matrix, DIMENSION_COUNT + 1, random_state=0)
    own_vectors = normalize(left[:, 1:] * numpy.sqrt(singular_values[1:]))
    vectors = own_vectors.copy()
    for noun, row in row_indexes.items():
        if (head_row := find_compound_head(noun, row_indexes)) is not None:
            vectors[row] += COMPOUND_HEAD_PSEUDO_COUNT / context_counts[row] * own_vectors[head_row]
    return list(row_indexes), vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    rows = subcatdb.sql(COOCCURRENCES_SQL, parser.parse_args().lexicon).rows
    write_noun_vectors(VECTORS_PATH, *learn_vectors(rows))


if __name__ == "__main__":
    main()
