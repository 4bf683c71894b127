import io
import sys

import pytest

from build.fixtures.corpus_files import WRITERS, make_docx
from subcatdb.readers import SkipReason, UnreadableFileError, blocks, decode_block, find_sources
from subcatdb.readers.formats import markdown

PARAGRAPHS = [
    "Die Gärtnerin, die seit vielen Jahren bei uns arbeitet, gießt an jedem Morgen die Rosen.",
    "Wir danken den Nachbarn.",
]
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="basisformat.rng"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><p>Der Text wurde von uns erfasst.</p></teiHeader>
<text><front><castList><castItem>Anna, die wartet</castItem></castList></front><body>
<p><hi rendition="#in">D</hi>er Rat<note place="foot">Er tagt <hi>oft</hi>.</note> hat den<lb/>
Plan be-<lb/>
<fw type="catch">schloſ-</fw><lb/><pb n="7"/><fw type="header">Wie es weitergeht.</fw><lb/>
&#x017F;chlossen. Wir <choice><sic>dnaken</sic><corr>danken</corr></choice> den Nach
<lb break="no"/>barn.</p>
<sp><speaker>ANNA.</speaker><lg><l>Ich gebe <stage>Sie lacht.</stage>dem</l>
<l>Kind ein Buch.</l></lg></sp>
<p><w>Er</w><w>kommt</w><pc>.</pc></p>
</body></text></TEI>"""
HTML = """<!doctype html><html><head><title>Wir testen</title><style>p {}</style></head>
<body class="sidebar"><header><p>Wir grüßen Sie.</p></header>
<nav>Hier geht es weiter.</nav><div class="cookie-banner"><p>Wir nutzen Cookies.</div>
<ul><li><a href="/">Jetzt anmelden</a> | <a href="/">Mehr lesen</a><li hidden>Es fehlt.</ul>
<h1>Der Garten</h1>
<p>Sie <b>gie</b>&szlig;t<sup>[1]</sup> die
<a href="/rosen">Rosen</a>.<!-- Das
bleibt geheim. --><script>alert("Er kommt.")</script>
<p>Er wartet<br><br>Sie geht
<pre><code>er = kommt()</code></pre><footer>Wir haften nicht.</footer>"""
MARKDOWN = """---
title: Wir testen
---
Der Garten
==========

> Sie **gießt** die
> [Rosen](https://example.org). ![Sie blüht](a.png)

```python
er = kommt()

sie = geht()
```
- Er nutzt `grep`
- [x] Sie geht

<!-- Das bleibt geheim. -->

| Satz |
|---|
| Wir danken. |

[rosen]: https://example.org
"""
SUBTITLES = """WEBVTT

NOTE Das bleibt geheim.

intro
00:01.000 --> 00:02.000 align:start
<v Anna>[Musik spielt] Ich gebe dem Kind...</v>

00:02.000 --> 00:03.000
...ein Buch von Dr.

00:03.000 --> 00:04.000
Meier. Komm her
- {\\an8}PETER: Ich warte

00:04.000 --> 00:05.000
- {\\an8}PETER: Ich warte
(lacht) auf dich

01:00.000 --> 01:01.000
♪ Wir singen ♪
"""


def test_tei_yields_only_running_text(read_content):
    assert read_content(TEI).sentences == [
        ("Der Rat hat den Plan beschlossen.", 6),
        ("Wir danken den Nachbarn.", 9),
        ("Sie lacht.", 11),
        ("Ich gebe dem Kind ein Buch.", 11),
        ("Er kommt.", 13),
    ]


def test_tei_is_decoded_as_declared(read_content):
    content = '<?xml version="1.0" encoding="macintosh"?><TEI><p>Er hört zu.</p></TEI>'
    assert read_content(content.encode("mac-roman")).sentences == [("Er hört zu.", 1)]


def test_tei_entities_are_neither_fetched_nor_expanded(read_content, write_file):
    uri = write_file("geheim", "secret.txt").as_uri()
    decoded = read_content(
        f'<!DOCTYPE TEI [<!ENTITY a "geheim"><!ENTITY b SYSTEM "{uri}">]><TEI>\n'
        "<p>Er sagt &a;.</p>\n<p>Er sagt &b;.</p>\n<p>Er h&ouml;rt &amp; geht.</p></TEI>"
    )
    assert decoded.sentences == [("Er hört & geht.", 4)]
    assert decoded.skips == [(SkipReason.MOJIBAKE, 2), (SkipReason.MOJIBAKE, 3)]


def test_html_yields_only_main_text(read_content):
    assert read_content(HTML).sentences == [
        ("Der Garten", 5),
        ("Sie gießt die Rosen.", 6),
        ("Er wartet", 9),
        ("Sie geht", 9),
    ]


def test_html_with_main_element_ignores_other_text(read_content):
    page = '<html><p>Er wirbt.</p><div class="menu-open"><main>Sie geht.</main></div>Er wirbt.'
    assert read_content(page).sentences == [("Sie geht.", 1)]


@pytest.mark.parametrize("window_size", [100_000, 30])
def test_markdown_yields_only_prose(window_size, monkeypatch):
    monkeypatch.setattr(markdown, "_WINDOW_CHARACTER_COUNT", window_size)
    passages = markdown.extract_markdown("a.md", iter(MARKDOWN), None)
    [block] = blocks.group_into_blocks(
        passages, blocks.Block("markdown", 1, "", layout=blocks.Layout(joins_lines=True))
    )
    assert decode_block(block).sentences == [
        ("Der Garten", 4),
        ("Sie gießt die Rosen.", 7),
        ("Er nutzt grep", 15),
        ("Sie geht", 16),
        ("Satz", 20),
        ("Wir danken.", 22),
    ]


def test_docx_yields_accepted_text_by_paragraph(read_content):
    document = make_docx(
        "<w:p><w:r><w:t>Sie gie</w:t></w:r><w:ins><w:r><w:t>ßt</w:t><w:tab/></w:r></w:ins>"
        "<w:del><w:r><w:delText>nie </w:delText></w:r></w:del>"
        "<w:r><w:instrText>PAGE</w:instrText><w:t>die</w:t><w:br/><w:t>Rosen.</w:t></w:r></w:p>"
        "<w:p/><w:tbl><w:tc><w:p><w:r><w:t>Er liest E</w:t><w:noBreakHyphen/><w:t>Mails</w:t>"
        "</w:r></w:p></w:tc></w:tbl>"
    )
    assert read_content(document).sentences == [
        ("Sie gießt die Rosen.", 1),
        ("Er liest E-Mails", 3),
    ]


def test_subtitles_join_cues_and_separate_turns(read_content):
    assert read_content(SUBTITLES).sentences == [
        ("Ich gebe dem Kind ein Buch von Dr. Meier.", 7),
        ("Komm her", 13),
        ("Ich warte auf dich", 14),
        ("Wir singen", 21),
    ]


@pytest.mark.parametrize(
    "cues",
    [
        ["Anna Meier: Ich warte", "Anna Meier: auf Otto", "Otto: Er kommt."],
        ["- (lacht) Ich warte", "auf Otto", "- * Musik * Er kommt."],
    ],
)
def test_subtitles_drop_speaker_names_and_sounds(cues, read_content):
    content = "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for cue in cues)
    texts = [sentence.text for sentence in read_content(content).sentences]
    assert texts == ["Ich warte auf Otto", "Er kommt."]


def test_unpunctuated_subtitles_are_not_skipped(read_content):
    decoded = read_content(WRITERS["srt"]([f"und dann gehen wir {n} mal" for n in range(600)]))
    assert (len(decoded.sentences), decoded.skips) == (50, [])


@pytest.mark.parametrize(
    "content",
    [
        '<doc id="1" url="u" title="Wer hat Angst">\nWer hat Angst\n\nEr kommt.\n</doc>\n',
        '{"id": "1", "title": "Wer hat Angst", "text": "Wer hat Angst\\n\\nEr kommt."}\n',
    ],
)
def test_wikiextractor_title_is_dropped(content, read_content):
    assert [sentence.text for sentence in read_content(content).sentences] == ["Er kommt."]


@pytest.mark.parametrize(
    ("content", "expected_reason"),
    [
        ("<TEI><text><p>Er kommt.", "XML is truncated or malformed"),
        ("<TEI><teiHeader>Er kommt.</teiHeader></TEI>", "has no text when read as tei"),
        ("<TEI>" + "<hi>" * 20_000, "nests elements deeper"),
        (make_docx("<w:p>"), "XML is truncated or malformed"),
        (b"PAR1" + bytes(30), "not a valid Parquet file"),
    ],
    ids=["truncated", "no text", "deep", "docx", "parquet"],
)
def test_unusable_document_is_rejected(content, expected_reason, read_content):
    with pytest.raises(UnreadableFileError, match=expected_reason):
        read_content(content)


@pytest.mark.parametrize("name", WRITERS)
def test_format_is_detected_and_read_from_pipe(name, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WRITERS[name](PARAGRAPHS))))
    [source] = find_sources("-").sources
    assert source.format == ("text" if name in ("zip", "tar.gz") else name)
    [block] = source.read_blocks()
    assert [sentence.text for sentence in decode_block(block).sentences] == PARAGRAPHS


@pytest.mark.parametrize("name", WRITERS)
def test_sentences_are_independent_of_block_size(name, read_content, monkeypatch):
    content = WRITERS[name](PARAGRAPHS * 10)
    expected = read_content(content)
    assert len(expected.sentences) == 20
    monkeypatch.setattr(blocks, "BLOCK_CHARACTER_COUNT", 70)
    assert read_content(content) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name", sorted(set(WRITERS) - {"parquet", "xlsx", "docx", "zip", "tar.gz"})
)
def test_windows_variant_yields_same_sentences(name, encoding, read_content):
    content = WRITERS[name](PARAGRAPHS)
    variant = content.decode().replace("\r", "").replace("\n", "\r\n").encode(encoding)
    assert read_content(variant) == read_content(content)


@pytest.mark.parametrize("paragraph_count", [2, 6_000])
def test_spooled_source_is_extracted_once(paragraph_count, write_file, tmp_path):
    path = write_file(WRITERS["csv"](PARAGRAPHS * (paragraph_count // 2)))
    [source] = find_sources(path, corpus_column="genre", spool_directory=tmp_path).sources
    first_blocks = list(source.read_blocks())
    path.unlink()
    assert len(first_blocks) == paragraph_count
    assert list(source.read_blocks()) == first_blocks
