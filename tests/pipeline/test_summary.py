from subcatdb.messages import Message, Parameter
from subcatdb.pipeline.summary import SkippedSentence, SkipStatistics, format_skipped_file_notes
from subcatdb.readers import SkippedFile


def test_skip_statistics_list_first_examples_of_each_reason():
    statistics = SkipStatistics()
    statistics.add_sentence(SkippedSentence("b.txt", 9, "rare"))
    for line in range(1, 8):
        statistics.add_sentence(SkippedSentence("a", line, "frequent"))
    assert statistics.format_notes() == [
        "Skipped 7 sentences (frequent): a:1, a:2, a:3, a:4, a:5, …",
        "Skipped 1 sentence (rare): b.txt:9",
    ]


def test_skipped_file_notes_are_truncated_per_reason():
    skipped_files = [SkippedFile(f"{index}.txt", "is empty") for index in range(7)]
    notes = format_skipped_file_notes([*skipped_files, SkippedFile("a.png", "is binary")])
    assert notes[4:] == [
        "Skipped 4.txt: is empty",
        "  … and 2 more like these",
        "Skipped a.png: is binary",
    ]


def test_skipped_file_notes_keep_parameters():
    reason = Message(t"needs {Parameter('encoding')}")
    [note] = format_skipped_file_notes([SkippedFile("a.txt", reason)])
    assert note.render(lambda parameter: f"<{parameter.name}>") == "Skipped a.txt: needs <encoding>"
