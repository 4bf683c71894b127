"""The authors of a release, each of which is a person or a group."""

import re
from typing import Any, NamedTuple, Self

_MAX_NAME_WORD_COUNT = 4
_NAME_PARTICLE = re.compile(r"vo[nm]|van|de[nrl]?|d[aiu]|dos|l[ae]|te[nr]?|zu[mr]?|im|am|auf|al|el")
_NAME_WORD = re.compile(r"[^\W\d_]+([-.'’]+[^\W\d_]+)*\.?")
_GROUP_WORD = re.compile(
    r"universit|institut|a[ck]adem|proje[ck]t|gruppe|zentrum|gesellschaft|stiftung|verein|verlag"
    r"|abteilung|seminar|lehrstuhl|schule|fakultät|fachbereich|bibliothek|archiv|redaktion|arbeits"
    r"|forschung|wörterbuch|lexi[ck]o|linguisti|consorti|laborator|foundation|department"
    r"|\b(group|team|lab|cent(er|re)|college|society|gmbh|inc|ltd|llc|e\. ?v)\b",
    re.IGNORECASE,
)


class Author(NamedTuple):
    """A person with the family name `name`, or a group if there are no `given_names`."""

    name: str
    given_names: str = ""

    def __str__(self) -> str:
        return f"{self.name}, {self.given_names}" if self.given_names else self.name

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `text` as "Family, Given" if it can be that. Braces mark a group, as in BibTeX."""
        if text.startswith("{") and text.endswith("}") and text[1:-1].strip():
            return cls(text[1:-1].strip())
        family_name, _, given_names = map(str.strip, text.partition(","))
        if _is_name(family_name) and _is_name(given_names) and not _GROUP_WORD.search(text):
            return cls(family_name, given_names)
        return cls(text)

    @classmethod
    def from_contributor(cls, contributor: Any) -> Self:
        """Return the author of a Data Package `contributor`. Format 1 has only its title."""
        if "familyName" in contributor:
            return cls(str(contributor["familyName"]), str(contributor["givenName"]))
        title = str(contributor["title"])
        return cls(title) if "organization" in contributor else cls.parse(title)

    def to_contributor(self) -> dict[str, Any]:
        """Return the author as a contributor of a Data Package."""
        names = (
            {"familyName": self.name, "givenName": self.given_names}
            if self.given_names
            else {"organization": self.name}
        )
        return {"title": str(self), **names, "roles": ["creator"]}


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if not _NAME_PARTICLE.fullmatch(word)]
    return 0 < len(words) <= _MAX_NAME_WORD_COUNT and all(
        _NAME_WORD.fullmatch(word) and not word.islower() and not re.search("[A-Z]{3}", word)
        for word in words
    )
