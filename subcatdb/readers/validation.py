"""Rejection of unusable files from a sample of their start."""

import re
from collections import Counter
from string.templatelib import Template

from subcatdb.errors import UnreadableFileError
from subcatdb.messages import Parameter
from subcatdb.readers.blocks import decode_block, has_same_reader
from subcatdb.readers.conversion.schemes import UNSUPPORTED_SCHEME_REASONS
from subcatdb.readers.detection import detect_format
from subcatdb.readers.filters import detect_foreign_language
from subcatdb.readers.records import Block, DecodedText, InputFormat, ReadOptions, SkipReason

_SAMPLE_CHARACTER_COUNT = 8_000
_REJECTION_REASONS_BY_SIGNATURE: dict[bytes, str | Template] = {
    rb"(?s).{8}DUCK.\0": t"is a database, not a corpus; pass it as {Parameter('db')} or `merge` it",
    rb"\xd0\xcf\x11\xe0": "is an old or encrypted office document; save it as docx or xlsx",
    rb"%PDF-": "is a PDF file; save it as plain text",
    rb"\{\\rtf": "is an RTF file; save it as docx or plain text",
    rb"7z\xbc\xaf|Rar!\x1a": "is a 7z or RAR archive; unpack it and pass the directory",
}


def reject_unsupported_signature(name: str, header: bytes) -> None:
    """Reject the file `name` if its first bytes, `header`, identify an unsupported format."""
    for signature, reason in _REJECTION_REASONS_BY_SIGNATURE.items():
        if re.match(signature, header):
            raise UnreadableFileError(name, reason)


def reject_unusable_content(name: str, sample: Block) -> None:
    """Reject the file `name` if `sample` shows that it would yield only skips or wrong frames."""
    # A short sample suffices for most files. One that fails may just have an atypical preface.
    short_sample = sample._replace(text=sample.text[:_SAMPLE_CHARACTER_COUNT])
    decoded = decode_block(short_sample)
    if (decoded.sentences or decoded.trees) and not _find_rejection_reason(short_sample, decoded):
        return
    decoded = decode_block(sample)
    if reason := _find_rejection_reason(sample, decoded):
        raise UnreadableFileError(name, reason)
    if sample.text.strip() and not (sample.source_lines or decoded.sentences or decoded.trees):
        detected_format = detect_format(name, sample.text, ReadOptions())
        if not has_same_reader(detected_format, sample.format):
            raise UnreadableFileError(
                name, f"is empty when read as {sample.format}; it may be {detected_format}"
            )


def _find_rejection_reason(block: Block, decoded: DecodedText) -> str | Template | None:
    texts = [sentence.text for sentence in decoded.sentences]
    texts += [tree.text for tree in decoded.trees]
    skip_counts = Counter(skip.reason for skip in decoded.skips)
    scheme_reasons = [
        reason for reason, _ in skip_counts.most_common() if reason in UNSUPPORTED_SCHEME_REASONS
    ]
    if sum(skip_counts[reason] for reason in scheme_reasons) > len(texts):
        # Report an identified scheme in preference to an unknown one.
        reason = min(scheme_reasons, key=lambda reason: reason == SkipReason.UNKNOWN_SCHEME)
        return f"{reason}; the supported ones are TIGER, NEGRA and Universal Dependencies"
    if skip_counts[SkipReason.MOJIBAKE] > 0.25 * len(texts) and "Ã" in block.text:
        return (
            "has garbled umlauts (Ã¤ for ä): it mixes encodings, or is UTF-8 that was read with "
            "another encoding"
        )
    is_running_text = block.format == InputFormat.TEXT
    language = detect_foreign_language(block.text if is_running_text else " ".join(texts))
    if language or skip_counts[SkipReason.NOT_GERMAN] > 10 * len(texts):
        return "is not German" + (f" (it looks like {language})" if language else "")
    if not texts and (skip_counts.total() >= 10 or skip_counts[SkipReason.NO_TEXT_FIELD]):
        [(reason, _)] = skip_counts.most_common(1)
        return (
            t"has no usable sentence when read as {block.format}: {reason} "
            t"(see {Parameter('input_format')})"
        )
    return None
