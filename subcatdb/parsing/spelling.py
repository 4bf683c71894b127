"""Normalisation of the model's input to the spelling of its training data, newspaper text.

Only `Token.form` changes. A tree's words and offsets are always those of the text.
"""

import re

from subcatdb.parsing.tokens import Token, Tokeniser

_APOSTROPHES = "'’‘´`ʼ"
_QUOTES = '"„“”‟»«›‹‚'
_DASHES = "–—―"
_MARK = f"[{_APOSTROPHES}]"
_LETTER = r"[^\W\d_]"
_SHORT_FORMS = {"s": "es", "n": "ein", "ne": "eine", "nen": "einen", "nem": "einem", "ner": "einer"}
_SHORT_FORM = rf"{_MARK}(?:{'|'.join(_SHORT_FORMS)}|S)\b"
_PREPOSITIONS = "an|auf|durch|für|gegen|hinter|in|über|um|unter|vor"

_HAS_APOSTROPHE = re.compile(_MARK)
_SINGLE_QUOTED = re.compile(rf"((?<!\w)(?!{_SHORT_FORM})['‘‚]\w[^'’‘‚]{{0,300}}\w)(?=['’](?!\w))")
# Within a sentence, a capitalised word with 's is a name in the genitive.
_HOST = re.compile(
    rf"""(?x) ( \b[a-zäöü] | \b(?:Sie|Ihr|Du|Er)\b
              | (?:^|[.!?:{_DASHES}]\ |[{_QUOTES}(]) [A-ZÄÖÜ] )
         ( [a-zäöüß]* ) (?={_MARK}s\b)"""
)
_FUSED_PREPOSITION = re.compile(f"(?i){_PREPOSITIONS}")
# Hosts of an *es* that is written without apostrophe, where the whole is no other word.
_FUSED_ES = (
    "(?:gibt|gab|gäb|geht|ging|ist|war|wär|hat|hab|hätt|wird|kann|tut|kommt|hei(?:ß|ss)t|steht"
    "|bleibt|stimmt|reicht|klappt|läuft|sieht|braucht|sagt"
    "|wenn|weil|ich|wir|mir|dir|sich|mich|dich)s"
)
_STANDALONE_TOKEN = re.compile(
    rf"""(?x) ( [{_QUOTES}{_DASHES}] | (?<!\w){_SHORT_FORM}
              | (?<![\w{_APOSTROPHES}-]) {_LETTER}{{2,}} (?<!e) ['’ʼ] (?![\w']) )"""
)
_ELIDED_I = re.compile(rf"(?<=[dlnrtwß]){_MARK}(?=ge[mnrs]?$)")
# Common words as spelt before 1901. The model knows *daß* and *muß*: its texts are of the 1990s.
_OLD_WORD = (
    "(?:(?:da|her|hier|vor|wo)?bey(?:m|de[nmrs]?|nahe)?|sey(?:n|d|en|e?st)?|zwey|drey|freylich"
    "|(?:ge)?than|th[uaä](?:n|t|e|st|ten?)|theils|giebs?t|gieb|[gfh]ieng(?:en)?)"
)
# Function words as typed without umlauts.
_DIGRAPH_WORD = (
    "(?:d?a?r|wor|hier|gegen|vor)?uebers?|(?:da|wo|hier)?fuers?|waehrend|zurueck"
    "|(?:koenn|muess|duerf|moeg|moech|wuerd|haet|waer)t?(?:e|en|e?st|e?t)"
)
_UNUSUAL_WORD = re.compile(f"(?i)(?P<fused>{_FUSED_ES})|{_OLD_WORD}|{_DIGRAPH_WORD}")
_UNUSUAL_LETTERS = {"ey": "ei", "th": "t", "Th": "T", "ieb": "ib", "ieng": "ing"}
_UNUSUAL_LETTERS |= {"ae": "ä", "oe": "ö", "ue": "ü", "Ue": "Ü"}
# Swiss ss for ß. Most stems need an ending after them, since compounds look alike: Kreis|stadt.
_SWISS_STEM = re.compile(
    """(?ix) (?: [bhlmrw]eiss | (?:[fghl]|gen|sch|sp|st|[dp]r)iess | (?:bl|st)[oö]ss | gr[uü]ss
               | [bs]üss | mäss | ^spass | strauss | (?-i:^(?:be|da)?s[aä]ss) | verg[aä]ss )
             (?= (?: e[mnrs]? | e?s?t | (?:e?s?t|end|er|lich|ig)e[mnrs]? | lich | ig | ung )? $ )
           | gr[oö]ss(?!is|o) | (?<!ga)(?<!keit)(?<!ung)strasse | f[uü]ss(?!el) | schliess
           | äusser | preuss | massn | massst | (?:ig|ch|iss)ermassen
           | ^(?: (?-i:ass|assen) | aussen | ausser | draussen )$ | ^ausser(?=dem|halb|ord|gew)"""
)


class RespellingTokeniser(Tokeniser):
    """A tokeniser that splits off clitics (*gibt|'s*) and keeps an elision on its word (*geb'*)."""

    def __call__(self, text: str) -> list[Token]:
        # These boundaries depend on context outside the chunk, so insert spaces first.
        if _HAS_APOSTROPHE.search(text):
            text = _HOST.sub(_insert_space_after_host, _SINGLE_QUOTED.sub(r"\1 ", text))
        return super().__call__(text)

    def split_chunk(self, chunk: str) -> list[Token]:
        if chunk.isalpha() and "ss" not in chunk and not _UNUSUAL_WORD.fullmatch(chunk):
            return self._splitter(chunk)
        tokens = []
        for index, part in enumerate(_STANDALONE_TOKEN.split(chunk)):
            if index % 2:
                tokens.append(Token(part, part))
            elif part:
                tokens += self._splitter(part)
        return [respelt_token for token in tokens for respelt_token in _respell_token(token)]


def _insert_space_after_host(match: re.Match[str]) -> str:
    host = match[1][-1] + match[2]
    return match[0] if _FUSED_PREPOSITION.fullmatch(host) else f"{match[0]} "


def _respell_token(token: Token) -> list[Token]:
    word = form = token.word
    if not word.isalpha():
        form = _normalise_punctuation(word)
    elif match := _UNUSUAL_WORD.fullmatch(word):
        if match["fused"] and word not in ("Wars", "Ichs"):
            return [Token(word[:-1], word[:-1], space=True), Token(word[-1], "es")]
        for unusual, usual in _UNUSUAL_LETTERS.items():
            form = form.replace(unusual, usual)
    elif "ss" in word:
        form = _SWISS_STEM.sub(lambda stem: stem[0].replace("ss", "ß", 1), word)
    return [token if form == word else Token(word, form)]


def _normalise_punctuation(word: str) -> str:
    if not word.strip(_QUOTES + _APOSTROPHES):
        return '"'
    if word in _DASHES:
        return "-"
    if word[0] in _APOSTROPHES:
        return _SHORT_FORMS.get(word[1:].lower(), word)
    if word[-1] in _APOSTROPHES and word[:-1].isalpha():
        is_genitive = word[0].isupper() and word[-2] in "sxz" and word[:-1] != "Lass"
        return word[:-1] if is_genitive else f"{word[:-1]}e"
    if word[-1] == "s" and word[-2:-1] in _APOSTROPHES and len(word) > 2:
        return f"{word[:-2]}s"
    return _ELIDED_I.sub("i", word)
