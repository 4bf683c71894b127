from subcatdb import show
from subcatdb.entries import load_entries
from subcatdb.entries.model import Expression
from subcatdb.query_language import list_verbs
from subcatdb.result import RenderOptions
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def test_frame_view_lists_main_frames_prepositions_and_fillers(lexicon_path):
    lines = str(show("warten", lexicon_path, frames=True)).splitlines()
    assert "  [Anna] wartet auf den [Bus]." in lines
    assert "governs      auf + Akk. 94%" in lines
    assert "other PPs    in + Dat. 12%" in lines
    assert "auf …        Bus, Zug" in lines
    assert "2 more frames (6.2%), none above noise" in lines


def test_page_with_all_frames_marks_insignificant_frames(lexicon_path):
    assert "np:in?" in str(show("warten", lexicon_path, all_frames=True))


def test_page_lists_expressions(lexicon_path):
    entry = show("stellen", lexicon_path)
    entry.verb.expressions = [Expression("zur Rede stellen", 9, 2.0)]
    assert "expressions  zur Rede stellen" in str(entry)


def test_page_lists_stored_analyses(analysed_path):
    assert "cluster 1    schenken (out of date)" in str(show("geben", analysed_path))
    assert str(show("anlächeln", analysed_path)).endswith("compositionality 0.80 (0.70–0.90)")


def test_page_fits_terminal_width(lexicon_path):
    options = RenderOptions(width=80, numbered=True)
    entries = load_entries(list_verbs("verbs", lexicon_path), lexicon_path)
    assert max(len(line) for entry in entries for line in entry.render_lines(options)) <= 80


def test_page_shrinks_to_terminal_height(tmp_path, monkeypatch):
    fillers = ("n=Kind", "a=Ball", "d=Hund", "g=Weg")
    sentences = [
        make_tagged_sentence("tun", f"nap:{preposition}", *fillers, f"p:{preposition}=Ort")
        for preposition in ("an", "auf", "aus", "bei", "für", "in", "mit", "von", "zu")
    ]
    entry = show("tun", build_lexicon(tmp_path / "lexicon.duckdb", news=20 * sentences))
    monkeypatch.setenv("LINES", "24")
    terminal_lines = list(entry.render_lines(RenderOptions(width=80)))
    file_lines = list(entry.render_lines(RenderOptions()))
    assert len(terminal_lines) <= 23 < len(file_lines)


def test_page_escapes_markup_in_corpus_text(lexicon_path):
    entry = show("öffnen", lexicon_path)
    assert "[bold]" in str(entry)
    terminal_text = "".join(entry.render_lines(RenderOptions(width=80, colour=True)))
    assert "\ufffd[2J" in terminal_text
    assert "\x1b[2J" not in terminal_text
    assert "&lt;b&gt;" in entry._repr_html_()
    assert "<b>" not in entry._repr_html_()


def test_page_leads_with_pattern_its_fillers_and_example(lexicon_path):
    lines = str(show("warten", lexicon_path)).splitlines()
    assert lines[0].startswith("warten   wartet, wartete, gewartet")
    assert lines[3].startswith("n p:auf.acc    30 93.8%")
    assert lines[4:6] == ["  subject: Anna · auf: Bus, Zug", "  [Anna] wartet auf den [Bus]."]


def test_page_shows_phrase_without_sentences(counts_only_path):
    assert "  auf Bus warten" in str(show("warten", counts_only_path)).splitlines()
