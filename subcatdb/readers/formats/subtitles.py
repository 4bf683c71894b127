"""SubRip (SRT) and WebVTT subtitles, in which a sentence may span several cues."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from subcatdb.decoding import split_lines
from subcatdb.readers.records import Passage, ReadOptions

TIMING = re.compile(
    r" *(?:(\d{1,3}):)?(\d\d?):(\d\d?)[,.]\d{1,3} *--> *(?:(\d{1,3}):)?(\d\d?):(\d\d?)[,.]\d"
)

_MAX_PAUSE_SECONDS = 5
# Automatic captions have no punctuation, and would otherwise be one over-long sentence.
_MAX_UNPUNCTUATED_LINE_COUNT = 12
# Tags, SSA overrides, descriptions of sounds, and musical notes.
_MARKUP = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|[♪♫]")
_SOUND_DESCRIPTION = re.compile(r"^(\s*+[-–—]?\s*+)[(*][^()*]*[)*]")
_SPEAKER_NAME = re.compile(r"[A-ZÄÖÜ][\w.-]{0,30}(?:,? [\w.()-]{1,30}){0,3}: ")
_SAMPLE_LINE_COUNT = 200
_TURN_MARKER = re.compile(
    r"(?:[-–—]|>>|&gt;&gt;)\s*(?:[A-ZÄÖÜ]{2}[A-ZÄÖÜ .\d]{0,30}:)?|[A-ZÄÖÜ]{2}[A-ZÄÖÜ .\d]{0,30}:"
)
_ELLIPSES = ("...", "…")
_FINAL_PUNCTUATION = (".", "!", "?")


class _CueLine(NamedTuple):
    text: str
    line: int
    is_after_pause: bool


def extract_subtitles(name: str, chunks: Iterator[str], options: ReadOptions) -> Iterator[Passage]:
    """Yield the utterances of the subtitles `name` in `chunks`. `options` have no effect."""
    texts: list[str] = []
    lines: list[int] = []
    cue_lines = _remove_speaker_names(_read_cue_lines(split_lines(name, chunks)))
    for text, line, is_after_pause in cue_lines:
        if turn_marker := _TURN_MARKER.match(text):
            text = text[turn_marker.end() :].lstrip()
        is_resumed = text.startswith(_ELLIPSES)
        text = text.lstrip(".… ")
        if not any(map(str.isalpha, text)):
            continue
        if texts:
            is_resumed = is_resumed or text[0].islower()
            if is_resumed and texts[-1].endswith(_ELLIPSES):
                texts[-1] = texts[-1].rstrip(".… ")
            # The segmentation decides about a period, which may belong to an abbreviation.
            is_complete = texts[-1].endswith((*_ELLIPSES, "!", "?")) or (
                texts[-1].endswith(".") and len(texts) >= _MAX_UNPUNCTUATED_LINE_COUNT // 2
            )
            is_new_utterance = not is_resumed and (is_complete or turn_marker or is_after_pause)
            if is_new_utterance or _is_unpunctuated(texts):
                yield Passage("\n".join(texts), lines)
                texts, lines = [], []
        texts.append(text)
        lines.append(line)
    if texts:
        yield Passage("\n".join(texts), lines)


def _remove_speaker_names(cue_lines: Iterator[_CueLine]) -> Iterator[_CueLine]:
    """Remove "Anna Meier: " from `cue_lines` if most start like that, as in meeting transcripts."""
    sample = list(islice(cue_lines, _SAMPLE_LINE_COUNT))
    name_count = sum(bool(_SPEAKER_NAME.match(cue_line.text)) for cue_line in sample)
    has_names = name_count > max(1, len(sample) / 2)
    previous_name = ""
    for cue_line in chain(sample, cue_lines):
        if has_names and (name := _SPEAKER_NAME.match(cue_line.text)):
            turn_marker = "" if name[0] == previous_name else "- "
            previous_name = name[0]
            yield cue_line._replace(text=turn_marker + cue_line.text[name.end() :])
        else:
            yield cue_line


def _is_unpunctuated(texts: list[str]) -> bool:
    if len(texts) < _MAX_UNPUNCTUATED_LINE_COUNT:
        return False
    recent_text = "".join(texts[-_MAX_UNPUNCTUATED_LINE_COUNT:])
    return not any(mark in recent_text for mark in _FINAL_PUNCTUATION)


def _read_cue_lines(lines: Iterator[str]) -> Iterator[_CueLine]:
    """Yield the lines between each timing and the next empty line, without markup."""
    is_in_cue = is_after_pause = is_contiguous = False
    previous_end = 0
    previous_text = ""
    for number, line in enumerate(lines, 1):
        if "-->" in line and (timing := TIMING.match(line)):
            values = [int(value or 0) for value in timing.groups()]
            start, end = (3600 * values[i] + 60 * values[i + 1] + values[i + 2] for i in (0, 3))
            is_after_pause = start - previous_end > _MAX_PAUSE_SECONDS
            is_in_cue, is_contiguous, previous_end = True, start <= previous_end, end
        elif not line:
            is_in_cue = False
        elif is_in_cue and (text := _SOUND_DESCRIPTION.sub(r"\1", _MARKUP.sub("", line)).strip()):
            # Rolling captions repeat the last line of the previous cue.
            if not (is_contiguous and text == previous_text):
                yield _CueLine(text, number, is_after_pause)
            previous_text, is_after_pause, is_contiguous = text, False, False
