"""Normalisation of raw text from the web, PDFs and OCR, which precedes segmentation.

No rule adds or removes a line break, so line numbers stay valid. Every rule runs on a whole
block, so its pattern starts with a literal or a character set, which `re` scans for in C, and
puts its left context in a lookbehind after that. Repetitions are bounded to keep the time linear.
"""

import html
import re
from collections.abc import Callable
from html.entities import html5
from typing import NamedTuple

from subcatdb.readers.boundary_words import (
    ABBREVIATIONS_BEFORE_NUMBERS,
    CAPITALISED_STARTERS,
    FINAL_PUNCTUATION,
    NON_FINAL_WORDS,
    is_abbreviation_or_ordinal,
    is_capitalised_hyphenation,
    is_suspended_hyphen,
)
from subcatdb.text import QUOTATION_MARKS, SOFT_HYPHEN, normalise_text

CONTINUATION_MARK = "\f"
"""Starts each line of a normalised text that continues a sentence across a page break."""

_CONTEXT_CHARACTER_COUNT = 40
_LOWER = "[a-zäöüß]"
_LETTER = r"[^\W\d_]"
_LAST_WORD = re.compile(r"[^\s(\[„»«\"]*\Z")
_SUPERSCRIPT_DIGIT = "[⁰¹²³⁴⁵⁶⁷⁸⁹]"
_UMLAUTS = dict(zip("aouAOU", "äöüÄÖÜ", strict=True))
_UMLAUT_WORD_START = re.compile(
    "[AOU]|u(?:b[elrtu]|pp)|a(?:nd|hn|u[ßsg]|lte|r[gzm]|ngst|qu|sth)|o(?:f[ft]|ko|st|rt|l|de)"
)
_BLOCK_ELEMENTS = "p|br|hr|div|li|ul|ol|dl|dt|dd|h[1-6]|table|tr|td|th|blockquote|pre|lb"
_INLINE_ELEMENTS = (
    "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|nobr|q|s|small|span|strong|sub|sup|tt|u|wbr"
)
_KNOWN_ELEMENT = re.compile(f"(?P<block>{_BLOCK_ELEMENTS})|{_INLINE_ELEMENTS}", re.IGNORECASE)
_MAX_ELEMENT_CHARACTER_COUNT = 1_000

_PAGE_NUMBER = (
    r"(?:[-–—\[][ ]?)?(?:Seite[ ]|S\.[ ]?)?[0-9]{1,4}(?:[ ]?(?:von|/)[ ]?[0-9]{1,4})?"
    r"(?:[ ]?[-–—\]])?[ \t]{0,200}+(?=[\n\f])"
)
_SPACE = r"[ \t\n]{0,200}+"
_PAGE_BREAK = re.compile(
    rf"""[\n\f](?:
      (?:(?<=\f)|{_SPACE}(?:{_PAGE_NUMBER}{_SPACE})?\f)[ \t\n\f]{{0,200}}+
      (?:{_PAGE_NUMBER}{_SPACE}
        |[A-ZÄÖÜ0-9][^\n\f]{{0,100}}+(?<![.!?,:;-])\n[ \t]*+\n{_SPACE}(?={_LOWER})  # running title
      )?
      # Without a form feed or a blank line, a bare number may be a word of wrapped text.
      |[ \t]{{0,200}}+(?:\n{_SPACE}|(?=[-–—S]|[0-9]{{1,4}}\n\n)){_PAGE_NUMBER}{_SPACE}
    )""",
    re.VERBOSE,
)
_FIRST_WORD = re.compile(r"\w{0,40}")


class _Rule(NamedTuple):
    trigger: str
    """A string that every match contains. Testing for it is much faster than a search."""
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]


def normalise_raw_text(text: str) -> str:
    """Return `text` without markup, footnote marks, page numbers and the artefacts of PDF and OCR.

    The result has the lines of `text`. Hyphens at line ends are left for the segmentation.
    """
    text = _apply_rules(_CHARACTER_RULES, text)
    text = "\f".join(map(normalise_text, text.split("\f")))
    return _PAGE_BREAK.sub(_replace_page_break, _apply_rules(_WORD_RULES, text))


def normalise_sentence(text: str) -> str:
    """Return the sentence `text` normalised like raw text, on one line with single spaces."""
    text = " ".join(normalise_raw_text(text).split())
    return _apply_rules(_HYPHENATION_RULES, text)


def has_page_break(text: str) -> bool:
    """Return whether the raw `text` contains a form feed or a line with a page number."""
    return _PAGE_BREAK.search(text) is not None


def _apply_rules(rules: list[_Rule], text: str) -> str:
    for trigger, pattern, replacement in rules:
        if trigger in text:
            text = pattern.sub(replacement, text)
    return text


def _get_previous_text(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _CONTEXT_CHARACTER_COUNT) : match.start()]


def _get_previous_word(match: re.Match[str]) -> str:
    """Return the part of a word that directly precedes `match`."""
    last_word = _LAST_WORD.search(_get_previous_text(match))
    return last_word[0] if last_word else ""


def _replace_entity(match: re.Match[str]) -> str:
    name = match[1]
    if name[0] != "#" and name not in html5:
        return match[0]
    characters = html.unescape("&" + name)
    return " " if characters.isspace() else characters


def _replace_tag(match: re.Match[str]) -> str:
    name = match["name"]
    if element := _KNOWN_ELEMENT.fullmatch(name):
        return " " if element["block"] else ""
    # An unknown name without a slash, attributes or an end tag is a placeholder: <Name>.
    search_end = match.end() + _MAX_ELEMENT_CHARACTER_COUNT
    has_end_tag = match.string.find(f"</{name}>", match.end(), search_end) >= 0
    return "" if has_end_tag or match[0] != f"<{name}>" else match[0]


def _replace_emphasis(match: re.Match[str]) -> str:
    return match.re.sub(r"\g<content>", match["content"])


def _replace_detached_umlaut(match: re.Match[str]) -> str:
    """Return the vowel that follows a diaeresis as an umlaut: *pr¨ufen*, *pr ¨ufen*."""
    fragment = _get_previous_word(match)
    starts_word = _UMLAUT_WORD_START.match(match.string, match.start("vowel"))
    is_after_word = not fragment.isalpha() or (
        starts_word and re.search("(?i)[aeiouäöü]", fragment)
    )
    return (match["space"] if is_after_word else "") + _UMLAUTS[match["vowel"]]


def _replace_citation(match: re.Match[str]) -> str:
    """Delete a detached mark unless it is a noun phrase: *wie in [3] gezeigt*."""
    word = _get_previous_word(match)
    is_before_lowercase = match.string[match.end() + 1 : match.end() + 2].islower()
    is_sentence_start = not word or word.endswith(FINAL_PUNCTUATION)
    is_noun_phrase = word.lower() in NON_FINAL_WORDS or (is_sentence_start and is_before_lowercase)
    return match[0] if is_noun_phrase else ""


def _replace_footnote_number(match: re.Match[str]) -> str:
    """Delete the number in *ab.17*, but not in *Abs.2* or in an address."""
    word = _get_previous_word(match)
    is_reference = match["punctuation"] == "." and (
        is_abbreviation_or_ordinal(word) or word.lower() in ABBREVIATIONS_BEFORE_NUMBERS
    )
    return match[0] if is_reference or "/" in word or "." in word else match["punctuation"]


def _replace_attached_number(match: re.Match[str]) -> str:
    """Delete the number in *bestätigt12*, but not in a name or an identifier."""
    word = _get_previous_word(match)
    return "" if len(word) > 4 and word.isalpha() and word.islower() else match[0]


def _replace_hyphenation(match: re.Match[str]) -> str:
    return match[0] if is_suspended_hyphen(_get_previous_text(match), match[1]) else ""


def _replace_capitalised_hyphenation(match: re.Match[str]) -> str:
    return "" if is_capitalised_hyphenation(_get_previous_text(match), match[1]) else match[0]


def _replace_page_break(match: re.Match[str]) -> str:
    line_count = match[0].count("\n")
    previous_text = _get_previous_text(match).rstrip(" \t")
    last_character = previous_text.rstrip(QUOTATION_MARKS + ")]")[-1:]
    first_word = _FIRST_WORD.match(match.string, match.end())
    next_word = first_word[0] if first_word else ""
    if not next_word or last_character in ("", "\n", *FINAL_PUNCTUATION):
        is_continued = False
    elif next_word[0].islower() or last_character in ",-¬":
        is_continued = True
    else:
        # A number between a heading and a capitalised word may be that of a chapter.
        is_unfinished = "\f" in match[0] or previous_text.rpartition(" ")[2].islower()
        is_continued = is_unfinished and next_word not in CAPITALISED_STARTERS
    return ("\n" + CONTINUATION_MARK * is_continued) * line_count or " "


def _make_rule(
    trigger: str, pattern: str, replacement: str | Callable[[re.Match[str]], str] = ""
) -> _Rule:
    return _Rule(trigger, re.compile(pattern), replacement)


def _make_emphasis_rule(delimiter: str) -> _Rule:
    """Return the rule for text between runs of `delimiter`, which spares *Lehrer*innen*."""
    mark = re.escape(delimiter)
    first_character = rf"[^\s{mark}.,;:)]"
    return _make_rule(
        delimiter,
        rf"{mark}(?<![\w@#/\\{mark}].)(?P<run>{mark}{{0,2}}+)(?={first_character})"
        # The content ends at a blank line, and at the next opening run of the same length.
        rf"(?P<content>(?:(?!\n\n|[^\w{mark}]{mark}(?P=run){first_character})[\s\S])"
        rf"{{1,{_MAX_ELEMENT_CHARACTER_COUNT}}}?)"
        rf"(?<![\s(]){mark}(?P=run)(?![^\W_]|{mark})",
        _replace_emphasis,
    )


_ATTRIBUTE_NAME = r" {1,20}[\w:-]{1,40}+"
_ATTRIBUTE_VALUE = r"""=(?:"[^"\n<]{0,2000}"|'[^'\n<]{0,2000}'|[^\s<>"']{1,2000}+)"""
_CITATION = (
    r"\[(?:\^\w{1,20}|(?:(?:Anm|Fn|FN|A)\.? ?)?[0-9]{1,3}(?:[,;–-] ?[0-9]{1,3}){0,9}[a-z]?)\]"
)
_CLOSING_MARK = rf"[{QUOTATION_MARKS})]"

# These precede the Unicode normalisation, which must see their output or would delete their input.
_CHARACTER_RULES = [
    _make_rule(
        "&", r"&(?:amp;){0,3}(\w{2,32};|#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};)", _replace_entity
    ),
    _make_rule(
        "<",
        r"<(?:!--[^\n<]{0,1000}?-->|ref(?: name=[^<>\n/]{0,200})?>[^<\n]{0,1000}</ref>"
        r"|sup\b[^<>\n]{0,200}>(?:<a [^<>\n]{0,500}>)?\[?[0-9*]{1,3}[\])]?(?:</a>)?</sup>)",
    ),
    _make_rule(
        "<",
        rf"</?(?P<name>[A-Za-z][\w-]{{0,30}}+)"
        # The first attribute needs a value, which distinguishes a tag from "a <b und c> d".
        rf"(?:{_ATTRIBUTE_NAME}{_ATTRIBUTE_VALUE}"
        rf"(?:{_ATTRIBUTE_NAME}(?:{_ATTRIBUTE_VALUE})?){{0,30}}+)? ?/?>",
        _replace_tag,
    ),
    # Line breaks that an export has escaped, unlike the backslash in C:\neu.
    _make_rule(
        "\\n",
        rf"\\(?:r\\)?n(?:(?:\\r)?\\n){{0,20}}+(?:(?!{_LOWER})|(?<=[.,!?]\\n)|(?<=\\[rn]\\n))",
        " ",
    ),
    _make_rule(SOFT_HYPHEN, rf"{SOFT_HYPHEN}(?<={_LETTER}.)(?=[ \t]*+[\n\f]| {_LOWER})", "¬"),
    _make_rule("\u0364", "\u0364(?<=[aouAOU].)", "\u0308"),
    _make_rule("ᵉ", "ᵉ(?<=[aouAOU].)", "\u0308"),
    _make_rule("ꝛ", "ꝛ", "r"),
    # Compatibility normalisation turns a spacing diaeresis into a space and a combining one.
    _make_rule("\u0308", " \u0308", "¨"),
    _make_rule(
        "¨", rf"¨(?<=[aouAOU].)(?:(?<=[aA].)(?=[ou])|(?![aou]))(?: (?={_LOWER}))?", "\u0308"
    ),
    _make_rule("¨", "(?P<space> ?)¨ ?(?P<vowel>[aouAOU])", _replace_detached_umlaut),
]
_HYPHENATION_RULES = [
    _make_rule("¬", rf"¬(?<={_LETTER}.) ?(?={_LOWER})"),
    _make_rule("-", rf"-(?<={_LETTER}{_LOWER}.) +(?=({_LOWER}{{2,40}}))", _replace_hyphenation),
    _make_rule("-", r"-(?<=[A-ZÄÖÜß]{2}.) +(?=(\w{2,40}))", _replace_capitalised_hyphenation),
]
_WORD_RULES = [
    # Markdown images and links, wiki links, Markdown reference links and BBCode.
    _make_rule(
        "](",
        r"(?:!\[[^\[\]\n]{0,300}|\[([^\[\]]{0,300}))\]"
        r'\((?:[^\s()]|\([^\s()]{0,100}\)){1,1000}+(?: "[^"\n]{0,300}")?\)',
        r"\1",
    ),
    _make_rule("[[", r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]|\n]{1,200})\]\]", r"\1"),
    _make_rule("][", rf"\[({_LETTER}{{2}}[^\[\]\n.]{{0,300}})\]\[[\w-]{{0,40}}\]", r"\1"),
    _make_rule(
        "[/", r"\[([biu]|url|color|size)(?:=[^\[\]\n]{1,500})?\]([^\[\n]{0,1000})\[/\1\]", r"\2"
    ),
    *map(_make_emphasis_rule, "*_~`"),
    # Footnote marks: [1] attached and detached, *), superscript digits, and plain digits.
    _make_rule("[", rf"\[(?<=[^\s\[].){_CITATION[2:]}|\[(?<=[.,;!?].)[a-z]\]"),
    _make_rule("[", f" {_CITATION}", _replace_citation),
    _make_rule("*)", r"\*(?<=[^\s(*0-9].)\*{0,2}\)"),
    _make_rule(
        "",
        rf"{_SUPERSCRIPT_DIGIT}(?:(?<={_LOWER}{{3}}.)|(?<={_LETTER}{{2}}[.,;:!?].)"
        rf"|(?<=[0-9.][.;:!?].)|(?<=[{QUOTATION_MARKS}].)|(?<= [a-z][bnu].)"
        rf"|(?<={_CLOSING_MARK}[.,].))"
        rf"(?:,?{_SUPERSCRIPT_DIGIT}){{0,8}}+⁾?(?!{_LETTER})",
    ),
    _make_rule(
        "",
        rf"(?P<punctuation>[.!?,;](?<=(?:{_LETTER}{{2}}|{_LOWER}{_CLOSING_MARK}).){_CLOSING_MARK}?)"
        rf"[0-9]{{1,3}}(?:(?:(?<=[,;][0-9])|(?<=[,;][0-9]{{2}}))(?= {_LOWER})"
        rf"|(?= [„»\"]?[A-ZÄÖÜ]| *+(?:\n|\Z)))",
        _replace_footnote_number,
    ),
    _make_rule("", rf"[0-9](?<={_LOWER}[tne].)[0-9]?(?=[.,;]?(?:\s|\Z))", _replace_attached_number),
    # Fraktur has a double hyphen, which OCR may read as an equals sign.
    _make_rule("⸗", f"⸗(?<={_LOWER}.)(?={_LOWER})"),
    _make_rule("⸗", "⸗", "-"),
    _make_rule("=", rf"=(?<={_LETTER}{_LOWER}.)(?= *+\n *+{_LOWER})", "-"),
    # A page number beside a form feed, in text without line breaks.
    _make_rule("\f", rf" [0-9]{{1,3}} ?\f(?= ?{_LOWER})|\f ?[0-9]{{1,3}} (?={_LOWER})", "\f"),
    *_HYPHENATION_RULES,
]
