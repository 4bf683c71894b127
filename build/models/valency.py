"""Learn the statistics and weights in subcatdb/valency/data.

    python -m build.models.valency LEXICON [SMALL_LEXICON...] [--only-weights]

The statistics come from LEXICON, which should be large. The classifier of PPs is trained on the
labelled verbs of every lexicon given, so that it sees low counts too. All of those verbs are in the
split `tuning` of build.evaluation.associations.
"""

import argparse
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy
import pyarrow
from pyarrow import parquet
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.neural_network import MLPClassifier

from build.evaluation.associations import TEXTBOOK_PAIRS_PATH, is_in_split, read_gold_rows
from subcatdb.patterns import Role
from subcatdb.storage.database import Database
from subcatdb.storage.sql import Connection
from subcatdb.storage.summaries import collect_candidates, compute_government_features
from subcatdb.valency.government import ROLES, SPATIAL_PPS, Weights, encode_features, predict_roles
from subcatdb.valency.model import TABLE_PATHS, WEIGHTS_PATH

NETWORK_COUNT = 8
HIDDEN_UNIT_COUNT = 16
FOLD_COUNT = 5
MIN_NOUN_COUNT = 3

_PERSON_SHARES_BY_CLASS = {"person": 1.0, "agent": 0.8, "thing": 0.0}
_THING_SUFFIXES = ("ung", "heit", "keit", "tion", "tät", "ismus", "nis", "ie", "ik", "um", "enz")
_MIN_COMPOUND_HEAD_LENGTH = 5
# The share of persons among the referents of each pronoun, and the weight of that evidence. Der,
# which includes das, and es stand for things; er and sie can too.
_PRONOUNS = {
    **dict.fromkeys(("ich", "du", "wir", "ihr", "man", "jemand", "niemand", "wer"), (1.0, 1.0)),
    **dict.fromkeys(("er", "sie", "einander"), (0.8, 0.5)),
    **dict.fromkeys(("jeder", "keiner", "alle", "viele", "andere", "beide"), (0.7, 0.3)),
    **dict.fromkeys(("einer", "einige", "manche", "jener", "sich"), (0.5, 0.1)),
    **dict.fromkeys(("der", "dieser", "welcher"), (0.0, 0.2)),
    "es": (0.0, 0.7),
}

_CONTEXT_RATES_SQL = """
SELECT pp, context, round((sum(pp_count) + 1) / (max(total_count) + 1), 6)::FLOAT AS rate
FROM context_pps
JOIN (SELECT context, sum(count) AS total_count FROM signature_counts GROUP BY ALL) USING (context)
GROUP BY ALL HAVING sum(pp_count) >= 50 ORDER BY ALL
"""
# The fillers of an adjunct are typical of its preposition (affinity), occur with any verb
# (dispersion) and often denote places (locality). Those of a governed PP are like any object.
_PHRASE_SCORES_SQL = """
WITH pairs AS (
    SELECT preposition, head, lemma, sum(count) AS count FROM pattern_fillers
    WHERE preposition IS NOT NULL GROUP BY ALL
), phrases AS (
    SELECT preposition, head, sum(count) AS phrase_count, count(*) AS verb_count,
        sum(phrase_count) OVER (PARTITION BY preposition) AS preposition_count
    FROM pairs GROUP BY preposition, head
), places AS (
    SELECT head, sum(count) AS head_count, coalesce(sum(count) FILTER (
        preposition IN ('in', 'an', 'auf') AND grammatical_case IS DISTINCT FROM 'acc'
    ), 0) AS place_count, sum(head_count) OVER () AS total_count
    FROM pattern_fillers GROUP BY head
)
SELECT preposition, head,
    round(2 * ln(phrase_count / (head_count + 5) / (preposition_count / total_count)))::FLOAT / 2
        AS affinity,
    round(ln(verb_count) * sqrt(verb_count / phrase_count), 1)::FLOAT AS dispersion,
    round(place_count / (head_count + 5), 1)::FLOAT AS locality
FROM phrases JOIN places USING (head)
WHERE verb_count >= 4 AND regexp_full_match(head, '[\\pL-]+')
ORDER BY ALL
"""
_NOUN_CONTEXTS_SQL = f"""
SELECT head, flatten(list([
    concat_ws(':', lemma, slot, preposition), concat_ws(':', slot, preposition)
] ORDER BY lemma, slot, preposition))
FROM fillers WHERE head_type = 'noun' AND regexp_full_match(head, '[\\pL-]+')
GROUP BY head HAVING sum(count) >= {MIN_NOUN_COUNT} ORDER BY head
"""


def read_labels(file_name: str) -> list[dict[str, str]]:
    """Return the rows of the TSV file `file_name` beside this module, keyed by its header."""
    return read_gold_rows(Path(__file__).with_name(file_name))


def learn_referents(connection: Connection) -> pyarrow.Table:
    """Return the pronouns and nouns of `connection` that can denote a person."""
    seed_shares = {
        noun.lower(): _PERSON_SHARES_BY_CLASS[row["class"]]
        for row in read_labels("labelled-nouns.tsv")
        for noun in row["nouns"].split()
    }
    nouns, contexts = zip(*connection.execute(_NOUN_CONTEXTS_SQL).fetchall(), strict=True)
    suffixes = [[noun.lower()[-length:] for length in range(1, 7)] for noun in nouns]
    vectoriser = TfidfVectorizer(analyzer=list, min_df=3, sublinear_tf=True)
    vectors = sparse.hstack([vectoriser.fit_transform(x) for x in (contexts, suffixes)]).tocsr()
    labels = numpy.array([_label_noun(noun.lower(), seed_shares) for noun in nouns])
    is_labelled = numpy.isin(labels, (0, 1))
    # Without the suffixes, the classifier labels nouns with endings that no seed has.
    context_vectors = vectoriser.fit_transform(contexts)
    shares = sum(
        LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=300)
        .fit(matrix[is_labelled], labels[is_labelled])
        .predict_proba(matrix)[:, 1]
        / 2
        for matrix in (vectors, context_vectors)
    )
    shares = numpy.where(numpy.isnan(labels), numpy.clip(2.5 * shares - 0.75, 0, 1), labels)
    rows = {noun: (share, 1.0) for noun, share in zip(nouns, shares.round(1), strict=True) if share}
    return pyarrow.Table.from_pylist(
        [
            {"head": head, "person_share": share, "weight": weight}
            for head, (share, weight) in sorted((rows | _PRONOUNS).items())
        ]
    )


def label_candidates(features: pyarrow.Table) -> list[Role | None]:
    """Return the role of each row of `features`, or None if it has no label."""
    rows_by_lemma = {row["lemma"]: row for row in read_labels("labelled-prepositions.tsv")}
    textbook_roles = {
        (row["lemma"], row["pp"]): Role(row["role"])
        for row in read_gold_rows(TEXTBOOK_PAIRS_PATH)
        if is_in_split(row["lemma"], "tuning")
    }
    return [
        _label_pp(pp, rows_by_lemma[lemma])
        if lemma in rows_by_lemma
        else textbook_roles.get((lemma, pp))
        for lemma, pp in zip(features["lemma"].to_pylist(), features["pp"].to_pylist(), strict=True)
    ]


def train_weights(features: pyarrow.Table, roles: Sequence[Role | None]) -> Weights:
    """Train several networks on `features` and `roles`, and join them into one."""
    inputs = encode_features(features)
    means, deviations = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    targets = [ROLES.index(role) for role in roles]
    # A mistake on a frequent pair changes more patterns, and entries show it.
    sample_weights = numpy.exp(features["log_count"].to_numpy() / 4)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [
            MLPClassifier(
                [HIDDEN_UNIT_COUNT],
                alpha=0.3,
                batch_size=256,
                learning_rate_init=0.004,
                max_iter=25,
                random_state=seed,
            ).fit((inputs - means) / deviations, targets, sample_weight=sample_weights)
            for seed in range(NETWORK_COUNT)
        ]
    hidden_weights = numpy.hstack([network.coefs_[0] for network in networks]) / deviations[:, None]
    hidden_biases = numpy.hstack([network.intercepts_[0] for network in networks])
    return {
        "hidden_weights": hidden_weights,
        "hidden_biases": hidden_biases - means @ hidden_weights,
        "output_weights": numpy.vstack([network.coefs_[1] for network in networks]) / NETWORK_COUNT,
        "output_biases": numpy.mean([network.intercepts_[1] for network in networks], axis=0),
    }


def read_features(path: Path, update_statistics: bool = False) -> pyarrow.Table:
    """Return the features of all PPs of the lexicon `path`.

    With `update_statistics`, the shipped statistics are first replaced by those of `path`.
    """
    with Database(path).read() as connection:
        connection.execute("CREATE TEMP TABLE changed_lemmas AS SELECT lemma FROM verbs")
        collect_candidates(connection)
        if update_statistics:
            tables = {
                "context_rates": connection.sql(_CONTEXT_RATES_SQL).to_arrow_table(),
                "phrase_scores": connection.sql(_PHRASE_SCORES_SQL).to_arrow_table(),
                "referents": learn_referents(connection),
            }
            for name, table in tables.items():
                parquet.write_table(table, TABLE_PATHS[name], compression="zstd")
        return compute_government_features(connection, recount=True)


def _label_noun(noun: str, seed_shares: dict[str, float]) -> float:
    starts = (0, *range(3, len(noun) - _MIN_COMPOUND_HEAD_LENGTH + 1))
    endings = [noun[start:] for start in starts]
    default = 0.0 if noun.endswith(_THING_SUFFIXES) else numpy.nan
    return next((seed_shares[ending] for ending in endings if ending in seed_shares), default)


def _label_pp(pp: str, row: dict[str, str]) -> Role | None:
    selected, unclear = row["selected"].split(), row["unclear"].split()
    if pp in selected:
        return Role.GOVERNED
    if pp.partition(".")[0] in unclear or SPATIAL_PPS.get(pp) in unclear:
        return None
    if Role.DIRECTION in selected and pp in ("aus.dat", "von.dat"):
        return None  # A source is neither a direction nor a plain adjunct.
    return SPATIAL_PPS[pp] if SPATIAL_PPS.get(pp) in selected else Role.ADJUNCT


def _print_cross_validation(features: pyarrow.Table) -> None:
    lemmas = features["lemma"].to_pylist()
    folds = numpy.array([zlib.crc32(lemma.encode()) // 2 % FOLD_COUNT for lemma in lemmas])
    expected, predicted = [], []
    for fold in range(FOLD_COUNT):
        training, test = features.filter(folds != fold), features.filter(folds == fold)
        weights = train_weights(training, label_candidates(training))
        expected += label_candidates(test)
        predicted += predict_roles(test, weights)["role"].to_pylist()
    print(classification_report(expected, predicted, digits=3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicons", type=Path, nargs="+")
    parser.add_argument("--only-weights", action="store_true", help="Keep the statistics.")
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    features = pyarrow.concat_tables(
        read_features(path, update_statistics=index == 0 and not arguments.only_weights)
        for index, path in enumerate(arguments.lexicons)
    )
    features = features.filter([role is not None for role in label_candidates(features)])
    if arguments.cross_validate:
        _print_cross_validation(features)
    weights = train_weights(features, label_candidates(features))
    numpy.savez_compressed(WEIGHTS_PATH, allow_pickle=False, **weights)


if __name__ == "__main__":
    main()
