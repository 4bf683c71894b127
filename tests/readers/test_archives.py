import gzip
import io
import tarfile
from pathlib import Path

import pytest

from build.fixtures.corpus_files import WRITERS, make_tar, make_zip
from subcatdb.input_tables import typed
from subcatdb.readers import UnreadableFileError, archives, decode_block, find_sources

TEXT = "Er hört uns zu."
PACKERS = {"zip": make_zip, "tar": make_tar, "tar.gz": lambda files: gzip.compress(make_tar(files))}


@pytest.fixture(params=PACKERS)
def write_archive(request, write_file):
    return lambda members: write_file(PACKERS[request.param](members), "corpus/archive")


def list_texts(source):
    return [item.text for block in source.read_blocks() for item in decode_block(block).sentences]


def test_archive_is_read_like_directory(write_archive):
    path = write_archive(
        {
            "b/utf16.txt": TEXT.encode("utf-16"),
            "a.txt.gz": gzip.compress(TEXT.encode()),
            "c.docx": WRITERS["docx"]([TEXT]),
            "d.parquet": WRITERS["parquet"]([TEXT]),
            "README.md": TEXT.encode(),
            "__MACOSX/a.txt": TEXT.encode(),
            "inner.zip": make_zip({"a.txt": TEXT.encode()}),
            "truncated.gz": gzip.compress(TEXT.encode())[:-9],
        }
    )
    scan = find_sources(path.parent)
    assert [source.path for source in scan.sources] == [
        path / name for name in ("a.txt.gz", "b/utf16.txt", "c.docx", "d.parquet")
    ]
    assert {source.archive for source in scan.sources} == {path}
    assert [list_texts(source) for source in scan.sources[::-1] * 2] == [[TEXT]] * 8
    assert [Path(name).name for name, _ in scan.skipped_files] == [
        "README.md",
        "a.txt",
        "inner.zip",
        "truncated.gz",
    ]


def test_leipzig_download_yields_only_sentences(write_archive):
    members = {
        "deu/deu-co_s.txt": "1\t2\t7\t12.5\n",
        "deu/deu-import.sql": "LOAD DATA;",
        "deu/deu-meta.txt": "1\tbuild date\t2024-05-01\n1\tSENTENCES\t10\n1\tSOURCES\t9\n",
        "deu/deu-sentences.txt": f"1\t{TEXT}\n",
        "deu/deu-sources.txt": "1\thttps://example.org/\t2024-05-01\n",
        "deu/deu-words.txt": "1\tder\t9\n2\tgehen\t3\n3\tnach wie vor\t1\n",
    }
    path = write_archive({name: text.encode() for name, text in members.items()})
    assert [list_texts(source) for source in find_sources(path).sources] == [[TEXT]]


def test_member_names_stay_inside_archive(write_archive, tmp_path):
    path = write_archive({"../a.txt": TEXT.encode(), f"{tmp_path}/b.txt": TEXT.encode()})
    sources = find_sources(path, spool_directory=tmp_path).sources
    assert [source.path.resolve().is_relative_to(path) for source in sources] == [True, True]
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_link_member_is_skipped(write_file):
    link = tarfile.TarInfo("link.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(write_file(TEXT, "secret.txt"))
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(link)
    with pytest.raises(UnreadableFileError, match="link.txt is not a regular file"):
        find_sources(write_file(stream.getvalue()))


def test_archive_above_member_limit_is_rejected(write_archive, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBER_COUNT", 2)
    with pytest.raises(UnreadableFileError, match="more than 2 members"):
        find_sources(write_archive(dict.fromkeys("abc", TEXT.encode())))


@pytest.mark.parametrize(
    "content",
    [
        make_zip({"a": bytes(3_000_000)}),
        make_zip({"a.gz": gzip.compress(bytes(3_000_000))}),
        gzip.compress(make_tar({".hidden": bytes(3_000_000), "a": TEXT.encode()})),
        WRITERS["docx"](["x" * 3_000_000]),
    ],
    ids=["zip", "compressed member", "skipped member", "docx"],
)
def test_file_above_expansion_limit_is_rejected(content, write_file, monkeypatch):
    monkeypatch.setattr(typed, "MIN_EXPANSION_LIMIT_BYTES", 1_000_000)
    with pytest.raises(UnreadableFileError, match="expands to more than 1 MB"):
        find_sources(write_file(content))


@pytest.mark.parametrize("length", [520, 1024, 1100, 1540])
def test_truncated_tar_is_rejected(length, write_file):
    with pytest.raises(UnreadableFileError, match="truncated|corrupt"):
        find_sources(write_file(make_tar(dict.fromkeys("ab", TEXT.encode()))[:length]))
