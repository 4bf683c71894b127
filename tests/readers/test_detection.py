import pytest

from subcatdb.readers import InputFormat, SkipReason, UnreadableFileError, find_sources
from tests.readers.samples import ENGLISH_TEXT, RAW_SENTENCES, RAW_TEXT, make_conllu_sentence

ENGLISH_UD_WORDS = (
    "It/it/PRON/PRP/4/nsubj is/be/AUX/VBZ/4/cop the/the/DET/DT/4/det end/end/NOUN/NN/0/root"
)


@pytest.mark.parametrize(
    "text",
    [
        "(Beifall bei der SPD)\n(Zuruf)\nWir stimmen ab.\n",
        "# Überschrift\nEr kommt heute.\n",
        "1 2 3 und 4 sind kleine Zahlen, 5 6 7 8 9 auch.\n",
        "[Applaus] Wir danken Ihnen.\n",
        "Ja, er kommt heute noch.\nNein, sie geht schon bald.\nGut, wir warten hier.\n",
        "Es kostet 3,50 Euro mehr.\nEs wiegt 1,5 Kilo mehr.\n",
        "\tEr kommt heute noch.\n\tSie geht schon bald.\n",
        "Text\nEr kommt heute noch, sagt sie.\n",
        "Der Begriff ist weit. Gemeint sind\nBild, Text, Ton\nund alles, was man speichert.\n",
        "Komm!\nGeh!\nLauf!\nSpring!\nSitz!\n",
    ],
)
def test_prose_resembling_another_format_is_detected_as_text(text, write_file):
    [source] = find_sources(write_file(text)).sources
    assert source.format == InputFormat.TEXT


@pytest.mark.parametrize(
    "text", ["Die Begriffe frame und slot stammen von Minsky", "Sie lobt Dušan, Saša und Nataša."]
)
def test_prose_resembling_header_or_mojibake_is_accepted(text, read_content):
    assert read_content(text, encoding="utf-8").sentences == [(text, 1)]


def test_german_file_with_english_preface_is_accepted(read_content):
    decoded = read_content(ENGLISH_TEXT * 150 + RAW_TEXT * 200)
    assert (len(decoded.skips), len(decoded.sentences)) == (150, 200 * len(RAW_SENTENCES))


@pytest.mark.parametrize(
    ("content", "options", "expected_reason"),
    [
        (bytes(range(256)), {}, "is a binary file"),
        (bytes(range(128)), {}, "is a binary file"),
        (b"PK\x03\x04", {}, "zip archive is truncated"),
        (bytes(8) + b"DUCK@" + bytes(99), {}, "is a database"),
        (b"%PDF-1.7", {}, "is a PDF file"),
        ('{"title": "Hamlet"}\n', {}, "is a table without sentences"),
        ("lemma\tframe\tcount\ngeben\tnad\t3\n", {}, "is a table of results"),
        ("1\t7\n2\t9\n", {}, "is a numbered table"),
        ('<?xml version="1.0"?>\n<svg>Er kommt heute.</svg>', {}, "not TEI or TIGER-XML"),
        (ENGLISH_TEXT, {}, "is not German (it looks like English)"),
        ("Elle attend le bus, et nous avons des amis du pays. " * 9, {}, "looks like French"),
        ("Он придёт завтра. Она ушла домой.", {}, "is not German"),
        (make_conllu_sentence(ENGLISH_UD_WORDS) * 5, {}, "is not German"),
        (RAW_TEXT.encode() + RAW_TEXT.encode("cp1252"), {}, "mixes encodings"),
        (RAW_TEXT.encode().decode("cp1252", "ignore"), {}, "garbled umlauts"),
        ("Er lächelt.", {"encoding": "cp1252"}, "garbled umlauts"),
        (RAW_TEXT.encode("mac-roman", "ignore"), {"encoding": "latin-1"}, "no valid umlauts"),
        (RAW_TEXT.encode("cp850", "ignore"), {"encoding": "latin-1"}, "no valid umlauts"),
        (RAW_TEXT, {"encoding": "utf-16"}, "is not utf-16"),
        (RAW_TEXT, {"input_format": "conllu"}, "when read as conllu"),
        (RAW_TEXT, {"input_format": "tiger-xml"}, "when read as tiger-xml"),
        (RAW_TEXT, {"input_format": "negra"}, "when read as negra"),
    ],
)
def test_unusable_file_is_rejected_with_one_line_reason(
    content, options, expected_reason, write_file
):
    path = write_file(content)
    with pytest.raises(UnreadableFileError) as error:
        find_sources(path, **options)
    assert error.value.name == str(path)
    assert expected_reason in error.value.reason
    assert len(error.value.reason.splitlines()) == 1


@pytest.mark.parametrize(
    ("content", "expected_reason"),
    [
        (
            "(VROOT (SIMPX (VF (NX-ON (PPER-HD Er))) (LK (VXFIN-HD (VVFIN-HD lacht)))))",
            SkipReason.TUEBA_SCHEME,
        ),
        (
            "#BOS 1\nEr PPER -- HD 500\nlacht VVFIN -- HD 501\n#500 NX -- ON 501\n"
            "#501 SIMPX -- -- 0\n#EOS 1\n",
            SkipReason.TUEBA_SCHEME,
        ),
        ("Er/er/PRO/PPER/2/subj lacht/lachen/V/VVFIN/0/root", SkipReason.HAMBURG_SCHEME),
        ("Er/er/PRO/PPER/2/SUBJ lacht/lachen/V/VVFIN/0/S", SkipReason.HAMBURG_SCHEME),
        (
            "Der/der/ART/ART/2/det Hund/Hund/N/NN/3/subj bellt/bellen/V/VVFIN/0/root",
            SkipReason.HAMBURG_SCHEME,
        ),
        ("(ROOT (S (NP (DT The) (NN dog)) (VP (VBZ barks)) (. .)))", SkipReason.PENN_SCHEME),
        ("(ROOT (S (PRON Er) (VERB lacht) (PUNCT .)))", SkipReason.UPOS_SCHEME),
        ("Er/er/X/PPER/2/Sbj lacht/lachen/X/VVFIN/0/Prd", SkipReason.UNKNOWN_SCHEME),
    ],
)
def test_unsupported_label_scheme_is_identified(content, expected_reason, read_content):
    is_dependency_notation = "/" in content
    with pytest.raises(UnreadableFileError) as error:
        read_content(make_conllu_sentence(content) if is_dependency_notation else content)
    assert error.value.reason.startswith(expected_reason)


def test_vertical_text_with_column_name_as_word_is_not_a_table(read_content):
    decoded = read_content("Der\tART\nSatz\tNN\nendet\tVVFIN\n.\t$.\n")
    assert decoded.sentences == [("Der Satz endet.", 1)]
