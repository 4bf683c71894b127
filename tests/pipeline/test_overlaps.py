"""The rule that files count once if one begins with all sentences of the other."""

import gzip
from array import array
from unicodedata import normalize

import pytest
from hypothesis import given, strategies

import subcatdb
from subcatdb.pipeline.conflicts import ChangedCopyError, ChangedDocumentError, DivergentCopiesError
from subcatdb.pipeline.overlaps import OverlapKind, count_edited_overlap, find_prefix_overlaps
from subcatdb.storage.database import Database
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.corpora import write_file
from tests.support.interruptions import interrupt_ingest

pytestmark = pytest.mark.usefixtures("small_batches")

MALFORMED_TREE = "(S (PPER-SB Er) (VVFIN-HD\n"


def make_treebank(*number_ranges):
    """Return a distinct tree for each number. A treebank needs no parser, so the tests are fast."""
    return "".join(
        f"(S (NE-SB Jörg{number}) (VVFIN-HD lacht))\n"
        for numbers in number_ranges
        for number in numbers
    )


def count_instances(lexicon_path):
    assert_counts_are_exact(lexicon_path)
    return query_rows(lexicon_path, "SELECT count(*) FROM instances")[0][0]


def add_file(command_name, path, lexicon_path, **options):
    if command_name == "ingest":
        return subcatdb.ingest(path, lexicon_path, jobs=1, **options)
    part_path = path.with_name(f"{path.name}.duckdb")
    subcatdb.ingest(path, part_path, jobs=1)
    return subcatdb.merge(part_path, lexicon_path, **options)


@pytest.fixture(scope="module")
def stored_path(tmp_path_factory, small_batches):
    """A lexicon with trees 0 to 99 in the corpus news, from a file that no longer exists."""
    directory = tmp_path_factory.mktemp("stored")
    path = write_file(directory / "old.mrg", make_treebank(range(100)))
    subcatdb.ingest(path, directory / "lexicon.duckdb", "news", jobs=1)
    path.unlink()
    return directory / "lexicon.duckdb"


@pytest.mark.parametrize("dedupe", [False, True])
@pytest.mark.parametrize("command_name", ["ingest", "merge"])
def test_grown_file_equals_single_ingest(tmp_path, lexicon_path, command_name, dedupe):
    old_text = make_treebank(range(50), range(5)) + MALFORMED_TREE
    new_text = old_text + MALFORMED_TREE + make_treebank(range(45, 120))
    add_file(command_name, write_file(tmp_path / "old.mrg", old_text), lexicon_path, dedupe=dedupe)
    new_path = tmp_path / "renamed.gz"
    new_path.write_bytes(gzip.compress(normalize("NFD", new_text).replace("\n", "\r\n").encode()))
    add_file(command_name, new_path, lexicon_path, dedupe=dedupe)
    subcatdb.ingest(new_path, tmp_path / "expected.duckdb", dedupe=dedupe, jobs=1)
    expected_contents = read_contents(tmp_path / "expected.duckdb", include_ids=False)
    assert read_contents(lexicon_path, include_ids=False) == expected_contents


def test_text_that_grows_inside_its_last_line_adds_new_sentences(tmp_path, lexicon_path):
    path = write_file(tmp_path / "a.txt", "Anna wartet auf den Bus.")
    subcatdb.ingest(path, lexicon_path, "news")
    write_file(path, "Anna wartet auf den Bus. Er lacht.\n")
    summary = subcatdb.ingest(path, lexicon_path)
    assert (summary.documents, summary.sentences, summary.instances) == (1, 1, 1)
    rows = query_rows(lexicon_path, "SELECT corpus, lemma FROM instances ORDER BY instance_id")
    assert rows == [("news", "warten"), ("news", "lachen")]


@pytest.mark.parametrize("command_name", ["ingest", "merge"])
@pytest.mark.parametrize(
    "text", [make_treebank(range(100)) + "\n", make_treebank(range(3))], ids=["newline", "shorter"]
)
def test_copy_without_new_sentences_adds_nothing(stored_path, tmp_path, command_name, text):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    add_file(command_name, write_file(tmp_path / "copy.mrg", text), lexicon_path)
    assert read_contents(lexicon_path) == read_contents(stored_path)


def test_versions_in_one_run_count_once_also_after_interruption(tmp_path, lexicon_path):
    directory = tmp_path / "texts"
    for name, count in {"a": 3, "b": 500, "c": 600, "d": 20}.items():
        write_file(directory / f"{name}.mrg", make_treebank(range(count)))
    interrupt_ingest(directory, lexicon_path)
    assert count_instances(lexicon_path) < 500
    assert subcatdb.ingest(directory, lexicon_path, jobs=1).documents == 1
    assert count_instances(lexicon_path) == 600


@pytest.mark.parametrize("keeps_old_file", [False, True])
def test_interrupted_file_may_grow_before_resume(tmp_path, lexicon_path, keeps_old_file):
    path = write_file(tmp_path / "texts" / "a.mrg", make_treebank(range(500)))
    interrupt_ingest(path, lexicon_path)
    write_file(path.with_name("b.mrg") if keeps_old_file else path, make_treebank(range(900)))
    interrupt_ingest(path.parent, lexicon_path)
    subcatdb.ingest(path.parent, lexicon_path, jobs=1)
    assert count_instances(lexicon_path) == 900
    assert query_rows(lexicon_path, "SELECT complete FROM documents") == [(True,)]


def test_new_part_records_its_own_analysis(stored_path, tmp_path):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    with Database(lexicon_path).write() as connection:
        connection.execute("UPDATE store.documents SET tagger_version = '0'")
    path = write_file(tmp_path / "new.mrg", make_treebank(range(110)))
    subcatdb.ingest(path, lexicon_path, jobs=1)
    sql = "SELECT corpus, tagger_version = '0', instances, complete FROM documents ORDER BY ALL"
    assert query_rows(lexicon_path, sql) == [("news", False, 10, True), ("news", True, 100, True)]
    assert subcatdb.remove(path, lexicon_path)["instances"] == [100, 10]


@pytest.mark.parametrize("command_name", ["ingest", "merge"])
def test_edited_copy_is_refused_and_deletes_nothing(stored_path, tmp_path, command_name):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    path = write_file(tmp_path / "old.mrg", make_treebank([500], range(40), range(41, 100)))
    for if_changed in ("refuse", "replace"):
        with pytest.raises(ChangedCopyError):
            add_file(command_name, path, lexicon_path, if_changed=if_changed)
    add_file(command_name, path, lexicon_path, if_changed="keep")
    assert count_instances(lexicon_path) == 200


@pytest.mark.parametrize(("new_text", "added_count"), [("\n", 0), (make_treebank([100, 101]), 2)])
def test_grown_file_is_recognised_if_readers_have_changed(
    stored_path, tmp_path, new_text, added_count
):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    with Database(lexicon_path).write() as connection:
        connection.execute("UPDATE store.sentences SET fingerprint = 0 WHERE line = 50")
    path = write_file(tmp_path / "new.mrg", make_treebank(range(100)) + new_text)
    subcatdb.ingest(path, lexicon_path, jobs=1)
    assert count_instances(lexicon_path) == 100 + added_count


def test_files_with_common_beginning_are_distinct(stored_path, tmp_path):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    path = write_file(tmp_path / "old.mrg", make_treebank(range(30), range(200, 270)))
    subcatdb.ingest(path, lexicon_path, if_changed="replace", jobs=1)
    assert count_instances(lexicon_path) == 200


def test_divergent_extensions_of_stored_file_are_refused(stored_path, tmp_path):
    lexicon_path = stored_path.copy(tmp_path / "lexicon.duckdb")
    paths = [
        write_file(tmp_path / f"{start}.mrg", make_treebank(range(100), range(start, start + 60)))
        for start in (200, 300)
    ]
    with pytest.raises(DivergentCopiesError):
        subcatdb.ingest(paths, lexicon_path, jobs=1)
    subcatdb.ingest(paths[0], lexicon_path, jobs=1)
    with pytest.raises(ChangedCopyError):
        subcatdb.ingest(paths[1], lexicon_path, jobs=1)
    assert count_instances(lexicon_path) == 160


def test_shortened_file_is_changed_file(tmp_path, lexicon_path):
    path = write_file(tmp_path / "a.mrg", make_treebank(range(5)))
    subcatdb.ingest(path, lexicon_path)
    write_file(path, make_treebank(range(4)))
    with pytest.raises(ChangedDocumentError):
        subcatdb.ingest(path, lexicon_path)
    subcatdb.ingest(path, lexicon_path, if_changed="replace")
    assert count_instances(lexicon_path) == 4


SEQUENCES = strategies.lists(strategies.lists(strategies.booleans(), max_size=4), max_size=5)


def make_files(prefix, sequences):
    # Each item depends on its index, because the comparison ignores order.
    return {
        f"{prefix}{file_index}": array("Q", [10 ** (2 * i + item) for i, item in enumerate(items)])
        for file_index, items in enumerate(sequences)
    }


@given(SEQUENCES, SEQUENCES)
def test_prefix_overlaps_keep_every_sentence_once(stored_sequences, new_sequences):
    stored_files, new_files = make_files("s", stored_sequences), make_files("n", new_sequences)
    files = stored_files | new_files
    overlaps = find_prefix_overlaps(stored_files, new_files)
    kept_names = [
        name
        for name in files
        if all(overlap.kind != OverlapKind.CONTAINED for overlap in overlaps.get(name, ()))
    ]
    for name, sequence in new_files.items():
        containers = [other for other in kept_names if files[other][: len(sequence)] == sequence]
        assert containers
        if sequence and name in kept_names:
            assert containers == [name]
        for overlap in overlaps[name]:
            count = overlap.sentence_count
            assert files[overlap.checksum][:count] == sequence[:count]


@pytest.mark.parametrize(
    ("sentences", "expected_count"),
    [([*range(20), 99, *range(21, 40)], 39), (range(40, 0, -1), 0), (range(5, 14), 0)],
)
def test_edited_overlap_counts_sentences_with_same_neighbour(sentences, expected_count):
    assert count_edited_overlap(sentences, range(40)) == expected_count
