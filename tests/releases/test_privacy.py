"""Tests that a release without sentences has no rare word and no address."""

import shutil

import pytest

import subcatdb
from subcatdb.releases.forms import ExportForm
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.releases import read_files

ADDRESSES = (
    *("Erika@example.org", "Https://example.org/x", "Www.example.org", "Beispiel.de", "@Erika"),
    *("030/1234567", "192.0.2.1", "DE02120300000000202051", "Lindenstr.12"),
)
PRIVATE_TEXTS = (
    *ADDRESSES,
    "Einmalmann",
    "Zweimalfrau",
    "Geteiltmann",
    "Seltenform",
    "example.org",
)


def make_sentences():
    sentences = [
        make_tagged_sentence("schreiben", "nad", "n=sie", "a=Brief", f"d={head}")
        for head in (*ADDRESSES * 4, "Einmalmann", *["Zweimalfrau"] * 2, *["Dreimalkind"] * 3)
    ]
    sentences += [
        make_tagged_sentence("schreiben", "nap:an.acc", "n=sie", "a=Brief", f"p:an.acc={head}")
        for head in (*ADDRESSES, "Dreimalkind")
    ]
    # One occurrence of a word, which three coordinated verbs share.
    coordinated = make_tagged_sentence("schreiben", "na", "a=Geteiltmann")
    sentences.append(coordinated._replace(instances=coordinated.instances * 3))
    # A frequent lemma, each of whose forms is rare.
    for index in range(3):
        sentence = make_tagged_sentence("schreiben", "na", "a=Form")
        [instance] = sentence.instances
        complements = [instance.complements[0]._replace(wording=f"die Seltenform{'e' * index}")]
        sentences.append(sentence._replace(instances=[instance._replace(complements=complements)]))
    return sentences


@pytest.fixture(scope="module")
def source_path(tmp_path_factory):
    corpora = {"erika@example.org": make_sentences()}
    return build_lexicon(tmp_path_factory.mktemp("privacy") / "source.duckdb", **corpora)


def read_all_text(release_path, form):
    text = b"".join(read_files(release_path).values()).decode(errors="replace")
    if form in (ExportForm.PACKAGE, ExportForm.DUCKDB):
        for name in subcatdb.sql("SHOW TABLES", release_path).column("name"):
            text += repr(subcatdb.sql(f"FROM {name}", release_path).rows)
    return text


@pytest.mark.parametrize("form", ExportForm)
def test_default_export_omits_rare_words_and_addresses(source_path, tmp_path, form):
    subcatdb.export(tmp_path / "release", source_path, form=form)
    text = read_all_text(tmp_path / "release", form)
    assert [private_text for private_text in PRIVATE_TEXTS if private_text in text] == []
    assert "Dreimalkind" in text


def test_export_with_sentences_keeps_rare_words(source_path, tmp_path):
    subcatdb.export(tmp_path / "release", source_path, sentences=True, compact=True)
    heads = subcatdb.sql("SELECT head FROM fillers", tmp_path / "release").column("head")
    assert {"Einmalmann", *ADDRESSES} <= set(heads)


def test_export_of_release_with_sentences_omits_rare_words(source_path, tmp_path):
    subcatdb.export(tmp_path / "full.duckdb", source_path, sentences=True)
    subcatdb.export(tmp_path / "public.duckdb", tmp_path / "full.duckdb")
    heads = subcatdb.sql("SELECT head FROM heads", tmp_path / "public.duckdb").column("head")
    assert set(heads) == {"sie", "Brief", "Dreimalkind", "Form"}


def test_export_redacts_private_words_in_corrections(source_path, tmp_path):
    db = shutil.copy(source_path, tmp_path / "copy.duckdb")
    note = "Einmalmann, not Dreimalkind; ask erika@example.org."
    subcatdb.correct(db=db, where="filler d = Einmalmann", reject=True, note=note)
    subcatdb.export(tmp_path / "release", db, compact=True)
    rows = subcatdb.sql("SELECT condition, note FROM corrections", tmp_path / "release").rows
    assert rows == [("filler d = …", "…, not Dreimalkind; ask ….")]
    assert "1 correction" in (tmp_path / "release" / "README.md").read_text(encoding="utf-8")
