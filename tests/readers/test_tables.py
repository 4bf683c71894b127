import gzip
import json
from math import nan

import pytest

from build.fixtures.corpus_files import WRITERS, make_parquet, make_xlsx
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.readers import SkipReason, UnreadableFileError, decode_block, find_sources

FIRST, SECOND = "Er sagt, dass sie kommt.", "Wir hören den Vögeln zu."
TABLES = {
    "quoted": f'"id","text"\n"1","{FIRST}"\n"2","{SECOND}"\n',
    "unquoted comma": f"id,text,label\n1,{FIRST},a\n2,{SECOND},b\n",
    "unquoted comma without header": f"1,{FIRST}\n2,{SECOND}\n",
    "unnamed last column": f"id;text\n1;{FIRST};geprüft\n2;{SECOND}\n",
    "one column": f'"text"\n"{FIRST}"\n"{SECOND}"\n',
    "quoted tab": f'a\t"{FIRST.replace(" ", "\t", 1)}"\nb\t{SECOND}\nc\t\n',
    "unnamed sheet": make_xlsx([[1, 2]], [[FIRST], [SECOND]]),
    "semicolons": f"\ufeffNr.;SATZ;Wert;\r\n1;{FIRST};1,5;\r\n;;;\r\n2;{SECOND};2,5;\r\n",
    "directive": f"sep=;\nid;text\n1;{FIRST}\n2;{SECOND}\n",
    "title": f"Das sind Belege.;;\nExport vom Mai;Stand\n\nid;text\n1;{FIRST}\n2;{SECOND}",
    "unusual name": f"Meine Belege\nNr;Aussage;Jahr\n1;{FIRST};1999\n2;{SECOND};2000\n",
    "name beside another text": f"titel;text\nEr geht nach Hause.;{FIRST}\nSie ist da.;{SECOND}\n",
    "name of an id column": f"text;aussage\nt1;{FIRST}\nt2;{SECOND}\n",
    "label that is a name": f"tweet\t{FIRST}\ntweet\t{SECOND}\n",
    "repeated header": f"id\ttext\n1\t{FIRST}\nid\ttext\n2\t{SECOND}\n",
    "spaces after commas": f'id, text\n1, "{FIRST}"\n2, "{SECOND}"\n',
    "vertical bars": f"a|{FIRST}|x\nb|{SECOND}|y\n",
    "empty cells": f"id;text\n1;\n2;{FIRST}\n3;-\n4\n5;{SECOND}\n",
    "line break": 'id,text\n1,"Er sagt,\r\ndass sie kommt."\n2,"' + SECOND + '"\n',
    "wide": "".join(
        f"{n}\t{text}\t1\t2\t3\t4\t5\t6\t7\t8\n" for n, text in [(1, FIRST), (2, SECOND)]
    ),
    "json strings": json.dumps([FIRST, SECOND]),
    "json rows": json.dumps([[1, FIRST], [2, SECOND]]),
    "json wrapper": json.dumps({"version": "1", "data": [{"text": FIRST}, {"text": SECOND}]}),
    "json objects": "".join(json.dumps({"Text": text}, indent=1) for text in (FIRST, SECOND)),
    "json spans": json.dumps(
        [{"text": FIRST}, {"text": ["Wir ", {"type": "bold", "text": "hören"}, " den Vögeln zu."]}]
    ),
    "json sentence array": json.dumps({"id": 1, "sentences": [FIRST, SECOND]}),
    "json columns": json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": FIRST, "1": SECOND}}),
    "json text and array": json.dumps([{"text": t, "sentences": [t]} for t in (FIRST, SECOND)]),
    "json null": json.dumps([{"text": None}, {"text": FIRST}, {}, {"text": SECOND}]),
    "json lines": "\n".join(json.dumps({"doc": {"rede": text}}) for text in (FIRST, SECOND)),
    "parquet": make_parquet(
        [{"vector": [0.5], "raw": b"\xff", "doc": {"rede": text}} for text in (FIRST, SECOND)]
    ),
    "compressed parquet": gzip.compress(WRITERS["parquet"]([FIRST, SECOND])),
    "sheets": make_xlsx(
        [["Belege"], [], [None, "Satz"], [1, FIRST]],
        [["Das ist eine Notiz."]],
        [],
        [["text"], [SECOND]],
    ),
}
AMBIGUOUS_TABLE = f"id;frage;antwort\n1;{FIRST};{SECOND}\n"


def list_sentences(path, **options):
    """Return the subcorpus, line and text of each sentence in `path`."""
    return [
        (block.corpus, sentence.line, sentence.text)
        for source in find_sources(path, **options).sources
        for block in source.read_blocks()
        for sentence in decode_block(block).sentences
    ]


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_table_yields_only_its_text_column(content, write_file):
    assert [text for _, _, text in list_sentences(write_file(content))] == [FIRST, SECOND]


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
@pytest.mark.parametrize("rows", [f"{FIRST}\n{SECOND}", f'"{FIRST}"\n{SECOND}'])
def test_table_with_one_column_drops_header(rows, suffix, write_file):
    path = write_file(f"text\n{rows}\n", f"a.{suffix}")
    assert list_sentences(path) == [(None, 2, FIRST), (None, 3, SECOND)]


def test_unquoted_tsv_keeps_quotation_across_rows(write_file):
    path = write_file('id\ttext\n1\t"Komm bald her.\n2\tIch warte hier."\n3\t"Ja", sagt er.\n')
    assert [row[1:] for row in list_sentences(path)] == [
        (2, '"Komm bald her.'),
        (3, 'Ich warte hier."'),
        (4, '"Ja", sagt er.'),
    ]


def test_ambiguous_table_error_lists_columns(write_file):
    with pytest.raises(UnreadableFileError, match="'id', 'frage', 'antwort'") as error:
        find_sources(write_file(AMBIGUOUS_TABLE))
    assert Parameter("text_column") in error.value.reason.parts


@pytest.mark.parametrize("column", ["Antwort", "3", 3])
def test_text_column_is_selected_by_name_or_number(column, write_file):
    assert list_sentences(write_file(AMBIGUOUS_TABLE), text_column=column) == [(None, 2, SECOND)]


@pytest.mark.parametrize("parameter_name", ["text_column", "corpus_column"])
@pytest.mark.parametrize("input_format", ["csv", "jsonl", "xlsx"])
def test_unknown_column_error_lists_columns(input_format, parameter_name, write_file):
    path = write_file(WRITERS[input_format]([FIRST]))
    with pytest.raises(UnreadableFileError, match="'id', 'text', 'genre'") as error:
        find_sources(path, **{parameter_name: "year"})
    assert Parameter(parameter_name, "year") in error.value.reason.parts


@pytest.mark.parametrize("input_format", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
def test_corpus_column_assigns_subcorpora_without_changing_text(input_format, write_file):
    path = write_file(WRITERS[input_format]([FIRST, SECOND, FIRST]))
    sentences = list_sentences(path, corpus_column="Genre")
    assert [corpus for corpus, _, _ in sentences] == ["news", "fiction", "news"]
    assert [row[1:] for row in sentences] == [row[1:] for row in list_sentences(path)]
    texts = {
        "".join(block.text for block in source.read_blocks())
        for column in (None, "genre")
        for source in find_sources(path, corpus_column=column).sources
    }
    assert len(texts) == 1


@pytest.mark.parametrize(
    "content",
    [
        make_xlsx([["text", "year"], [FIRST, 2007], [SECOND]]),
        make_parquet([{"text": FIRST, "year": 2007.0}, {"text": SECOND, "year": None}]),
        make_parquet([{"text": FIRST, "year": 2007.0}, {"text": SECOND, "year": nan}]),
        json.dumps([{"text": FIRST, "year": 2007.0}, {"text": SECOND, "year": nan}]),
        f'"text"\t"year"\n"1"\t"{FIRST}"\t2007\n"2"\t"{SECOND}"\t\n',
        f'<year="2007"/> <source="1"/> {FIRST}\n<source="1"/> {SECOND}\n',
    ],
    ids=["xlsx", "parquet", "parquet nan", "json nan", "row names", "sdewac"],
)
def test_corpus_column_formats_year_and_allows_empty_cell(content, write_file):
    sentences = list_sentences(write_file(content), corpus_column="year")
    assert [corpus for corpus, _, _ in sentences] == ["2007", None]


def test_corpus_column_requires_table(write_file):
    with pytest.raises(InputError, match="requires a table"):
        find_sources(write_file(FIRST), corpus_column="genre")


def test_corpus_column_rejects_long_name(write_file):
    with pytest.raises(UnreadableFileError, match="line 2: corpus_column must hold"):
        find_sources(write_file(f"text;genre\n{FIRST};{'x' * 201}\n"), corpus_column="genre")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"line": 1, "lemma": "sagen", "frame": "n", "text": FIRST}]),
        make_xlsx([["line", "lemma", "frame", "text"], [1, "sagen", "n", FIRST]]),
    ],
    ids=["json", "xlsx"],
)
def test_saved_result_is_rejected(content, write_file):
    with pytest.raises(UnreadableFileError, match="is a table of results"):
        find_sources(write_file(content))


def test_json_records_may_span_chunks(write_file):
    paragraphs = [f"{FIRST} " * 5_000, *[SECOND] * 3_000]
    sentences = list_sentences(write_file(WRITERS["json"](paragraphs)))
    assert len(sentences) == 8_000
    assert sentences[-1] == (None, 2 + 5 * 3_000, SECOND)


def test_truncated_json_error_names_line(write_file):
    with pytest.raises(UnreadableFileError, match="JSON on line 7 is truncated"):
        find_sources(write_file(WRITERS["json"]([FIRST, SECOND])[:-20]))


def test_row_that_ends_before_text_column_is_skip(read_content):
    decoded = read_content(f"id;year;text\n1;1990;{FIRST}\n2;19\n3;1991;\n4;1992;{SECOND}\n5")
    assert decoded.sentences == [(FIRST, 2), (SECOND, 5)]
    assert decoded.skips == [(SkipReason.MALFORMED_ROW, 3), (SkipReason.MALFORMED_ROW, 6)]


def test_corpus_column_must_differ_from_text_column(write_file):
    with pytest.raises(UnreadableFileError, match="has its text in the column of corpus_column"):
        find_sources(write_file(f"id;text\n1;{FIRST}\n"), corpus_column="text")


def test_corpus_column_rejects_json_array(write_file):
    path = write_file(json.dumps({"year": [1990, 1991], "text": [FIRST, SECOND]}))
    with pytest.raises(UnreadableFileError, match="must hold a name, not an array"):
        list_sentences(path, corpus_column="year")
