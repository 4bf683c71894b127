"""Builds the lexicon that ships with subcatdb.

    python -m build.models.bundle_lexicon DATA/corpus --work corpus.duckdb
    python -m build.models.bundle_lexicon corpus.duckdb

A corpus directory is first ingested into --work. Each genre becomes a subcorpus, and the clusters
and compositionality scores are recomputed.
"""

import argparse
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import subcatdb
from subcatdb.cli.progress import show_progress
from subcatdb.progress import Progress
from subcatdb.releases.destination import list_files
from subcatdb.storage.database import Database
from subcatdb.storage.release_reader import BundledLexicon
from subcatdb.storage.runs import delete_runs
from subcatdb.storage.sql import fetch_value

MAX_BUNDLE_BYTES = 15_000_000
MAX_FILLERS_CANDIDATES = (40, 20, 10, 1)
"""The values of `max_fillers` to try, until the export fits in `MAX_BUNDLE_BYTES`."""

TITLE = "The subcatdb lexicon of German verbs"
DESCRIPTION = """\
The corpus behind it has 70 million words from openly licensed and public-domain sources. It has \
no news. 40% of it is older fiction, written between about 1800 and 1940 and printed in the \
spelling from before 1996; 30% is speeches in parliament and 20% is encyclopedias. So the usage \
of literature and politics weighs more here than in German at large, and recent verbs are scarce.

Headings, notes, verse and repeated lines were removed from the texts, and of the parliamentary \
records only the speeches were kept. This release holds counts derived from them, and none of \
their sentences."""
SOURCES = (
    "Fiction and essays: the DiBiLit corpus of the Deutsches Textarchiv at the BBAW (CLARIAH-DE), "
    "built on texts from TextGrid and editura.de; CC BY-SA 4.0 "
    "(deutschestextarchiv/DiBiLit-Korpus).",
    "Fiction: the Swiss (edited by Giulia Grisot and Berenike Herrmann) and German parts of the "
    "European Literary Text Collection, from the COST Action Distant Reading; public-domain texts, "
    "the German markup CC BY 4.0 (COST-ELTeC/ELTeC-gsw, COST-ELTeC/ELTeC-deu).",
    "Drama: the German Drama Corpus of DraCor; CC0 (dracor-org/gerdracor).",
    "Parliament: speeches from the plenary records of the Deutscher Bundestag, 2017 to 2023, "
    "taken to be official works (sevenbanisch/bundestagsreden).",
    "Encyclopedias: articles by the authors of the German Wikipedia and of Klexikon, as collected "
    "by Aumiller and Gertz (LREC 2022); CC BY-SA (dennlinger/klexikon).",
    "Everyday sentences: the contributors to Tatoeba, by way of manythings.org and the Tatoeba "
    "Challenge of Helsinki-NLP; CC BY 2.0.",
    "Everyday sentences: the German prompts of Mozilla Common Voice; CC0 (mozilla/voice-web).",
    "Law: 44 federal statutes; official works, free of copyright (bundestag/gesetze).",
    "Blogs: posts by the Open Knowledge Foundation Deutschland, Code for Germany and their authors "
    "(CC BY 3.0 DE), and by edulabs and its authors (CC BY 4.0).",
    "Recipes: a cookery book dedicated to the public domain (skoenig/kochbuch).",
)

# The name of each corpus file starts with its genre.
ASSIGN_GENRES_SQL = """
UPDATE store.documents SET corpus = split_part(parse_filename(document), '-', 1);
CREATE OR REPLACE TEMP TABLE genres AS SELECT sentence_id, corpus FROM sentences;
UPDATE store.instances i SET corpus = g.corpus FROM genres g WHERE i.sentence_id = g.sentence_id;
DELETE FROM store.pattern_counts;
INSERT INTO store.pattern_counts BY NAME
SELECT c.*, s.pattern FROM (
    SELECT lemma, corpus, particle, base, base_frame, frame, case_frame, voice, slots, pps,
        signature, sense, passive, auxiliary, correlate, clause_type, count(*) AS count
    FROM store.instances GROUP BY ALL
) c JOIN store.signature_patterns s USING (lemma, signature) ORDER BY lemma;
"""
HAS_GENRES_SQL = """
SELECT bool_and(corpus = split_part(parse_filename(document), '-', 1)) FROM documents
"""


def create_analysed_copy(lexicon_path: Path, output_directory: Path, progress: Progress) -> Path:
    """Copy `lexicon_path` to `output_directory`, assign the genres, and replace the stored runs."""
    copy_path = Path(shutil.copy(lexicon_path, output_directory / "copy.duckdb"))
    with Database(copy_path).transaction() as connection:
        delete_runs(connection)
        if not fetch_value(connection, HAS_GENRES_SQL):
            connection.execute("SET memory_limit = '4GB'")
            connection.execute(ASSIGN_GENRES_SQL)
    subcatdb.cluster(db=copy_path, progress=progress)
    subcatdb.compositionality(db=copy_path, progress=progress)
    return copy_path


def export_bundle(
    lexicon_path: Path, output_directory: Path, max_fillers: int, progress: Progress
) -> int:
    """Export `lexicon_path` to `output_directory`, and return the size of the export in bytes."""
    subcatdb.export(
        output_directory,
        lexicon_path,
        max_fillers=max_fillers,
        compact=True,
        title=TITLE,
        version=version("subcatdb"),
        description=DESCRIPTION,
        licence="CC-BY-SA-4.0",
        authors=["The subcatdb project"],
        sources=SOURCES,
        overwrite=True,
        progress=progress,
    )
    return sum((output_directory / name).stat().st_size for name in list_files(output_directory))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help="the corpus directory, or a lexicon of it")
    parser.add_argument("--work", type=Path, default=Path("corpus.duckdb"))
    parser.add_argument("--out", type=Path, default=BundledLexicon.DIRECTORY)
    arguments = parser.parse_args()
    lexicon_path = arguments.work if arguments.source.is_dir() else arguments.source
    with show_progress() as progress, TemporaryDirectory() as temporary_directory:
        if arguments.source.is_dir():
            subcatdb.ingest(arguments.source, lexicon_path, progress=progress)
        copy_path = create_analysed_copy(lexicon_path, Path(temporary_directory), progress)
        # Each candidate is exported from this release, which takes far less time to read.
        release_path = Path(temporary_directory, "release.duckdb")
        subcatdb.export(
            release_path, copy_path, max_fillers=max(MAX_FILLERS_CANDIDATES), progress=progress
        )
        for max_fillers in MAX_FILLERS_CANDIDATES:
            byte_count = export_bundle(release_path, arguments.out, max_fillers, progress)
            print(f"{byte_count / 1e6:.2f} MB with --max-fillers {max_fillers}")
            if byte_count <= MAX_BUNDLE_BYTES:
                return
    raise SystemExit(f"The smallest export exceeds {MAX_BUNDLE_BYTES:,} bytes.")


if __name__ == "__main__":
    main()
