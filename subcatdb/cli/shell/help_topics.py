"""The help text of the REPL."""

from collections.abc import Mapping
from textwrap import fill
from typing import NamedTuple

from subcatdb.alternations import ALTERNATIONS
from subcatdb.query_language.ast import GROUP_FIELDS
from subcatdb.query_language.values import resolve_name

_LINE_WIDTH = 78
_EXAMPLE_COLUMN_WIDTH = 38
_COMMAND_COLUMN_WIDTH = 14
_TOPIC_ALIASES = {"limit": "sort", "explain": "sql", "patterns": "valency"}


class HelpTopic(NamedTuple):
    """A `description`, and `examples` that map a statement to an optional comment."""

    description: str
    examples: dict[str, str]


OVERVIEW_EXAMPLES = {
    "sprechen": "the entry; also: sich freuen, fängt an",
    "valency of warten": "patterns with their readings",
    "frames of geben, schenken": "frames with count and share",
    "verbs where frame = np:auf": "the verbs that have a frame",
    "preps of warten": "prepositions, governed or not",
    "fillers a of trinken": "the typical words in a slot",
    "expressions of stellen": "fixed expressions",
    "examples of freuen where pp = auf": "example sentences",
    "alternations of geben": "patterns between which fillers move",
    "compare lächeln, anlächeln": "the differences between two verbs",
    "similar to klettern": "verbs with similar frames and fillers",
    "SELECT * FROM verbs LIMIT 5": "SQL, read-only",
}

TOPICS = {
    "where": HelpTopic(
        "`where` filters the instances that are counted. Combine conditions with and, or, not and "
        "parentheses. A value is a word, a list, a glob or a /regular expression/.",
        {
            'verbs where pattern = "n a d"': "all arguments and no adjuncts",
            "verbs where frame = np:auf.acc": "also np:auf, np, or nad*",
            "verbs where slot = g": "a slot; also r.dat, loc, dir, als",
            "verbs where pp in (auf.acc, über)": "any PP, in the frame or not",
            "verbs where governs = auf": "a PP that the verb governs",
            "verbs where filler a = Kaffee": "a word in a slot",
            "verbs where base = setzen": "also particle = an, or none",
            "verbs where lemma = /.*sprechen/": "the lemma of the verb",
            "frames where voice = passive": "also corpus, document or sense = NAME",
            "verbs where passive = werden": "or sein, sein-zu, bekommen, none",
            "verbs where auxiliary = sein": "the auxiliary of the perfect",
            "examples where text = *Bus*": "also instance_id and confidence",
            "verbs where frame = nd and significant": "only statistically significant frames",
        },
    ),
    "having": HelpTopic(
        "`having` filters the rows of the result. count(…) and share(…) are the number and the "
        "proportion of a row's instances that meet a condition.",
        {
            "verbs where slot = r having count >= 5": "",
            "verbs having share(frame = nad) > 10%": "",
            "frames of geben having significant": "only statistically significant frames",
            "preps of warten having governed": "without adjuncts",
        },
    ),
    "by": HelpTopic(
        f"`by` groups the counts by any of: {', '.join(GROUP_FIELDS)}. A frame column "
        "sets the level of the frames.",
        {
            "frames of geben by corpus": "",
            "frames of warten by case_frame": "or base_frame",
            "valency of warten by correlate": "",
        },
    ),
    "with": HelpTopic(
        "`with` adds columns: share(…) and count(…), the association scores of `verbs where` "
        "(log_likelihood, log_dice, pmi), and any column that the table omits.",
        {
            "verbs with share(voice = passive)": "",
            "verbs where frame = nad with pmi": "",
            "examples of warten with keyword": "keyword in context",
        },
    ),
    "sort": HelpTopic(
        "`sort` orders by any column: numbers descending and text ascending, unless you add asc or "
        "desc. `limit` takes a number or all.",
        {
            "verbs where slot = d sort share limit 10": "",
            "verbs sort share(voice = passive)": "",
            "examples of geben sort random": "a random sample",
        },
    ),
    "valency": HelpTopic(
        "A pattern lists all arguments and no adjuncts: n subject, x expletive es, r.acc r.dat "
        "reflexive, a accusative, d dative, g genitive, k and als predicatives, p:auf.acc governed "
        "PP, loc place, dir direction, i S-2 S-dass S-ob S-w clauses.",
        {"valency of geben, schenken": "", "valency of sich freuen": "only its reflexive uses"},
    ),
    "frames": HelpTopic(
        "A frame lists slots: n subject, x expletive es, a accusative, d dative, r reflexive, "
        "p prepositional phrase, i infinitive, S-2 S-dass S-ob S-w clauses, k copula. "
        "The genitive slot g is not part of any frame.",
        {"frames of geben": "", "frames where particle = an": "summed over all matching verbs"},
    ),
    "verbs": HelpTopic(
        "One row per verb, with the number of matching instances and their share of all the verb's "
        "instances.",
        {
            "verbs where frame = nad sort share": "",
            "verbs where slot = d sort log_likelihood": "by strength of association",
            "verbs of an*": "",
        },
    ),
    "preps": HelpTopic(
        "The prepositions of all PPs of the instances, each with its role: governed, loc, dir or "
        "adjunct.",
        {"preps of warten": "", "preps of /.*sprechen/ having governed": ""},
    ),
    "fillers": HelpTopic(
        "The words in a slot, sorted by association strength (logDice).",
        {
            "fillers a of trinken": "",
            "fillers p:auf of warten sort count": "",
            "fillers a of geben by group": "nouns in semantic groups",
            'fillers a of geben where pattern = "n a d"': "",
        },
    ),
    "expressions": HelpTopic(
        "Objects and PPs that form a fixed expression with the verb.",
        {"expressions of stellen": "", "expressions having head = Rolle": ""},
    ),
    "examples": HelpTopic(
        "Example sentences, best first. After a query with counts, type a row number to see the "
        "sentences of that row.",
        {
            "examples of freuen where pp in (auf, über) limit 5": "",
            "examples of warten sort right": "keyword in context; or left",
            "examples of geben sort confidence asc": "the doubtful ones first",
        },
    ),
    "alternations": HelpTopic(
        "Pairs of patterns of a verb between which the same fillers move: "
        f"{', '.join(ALTERNATIONS)}.",
        {"alternations of geben": "", "verbs where alternation = dative": ""},
    ),
    "compare": HelpTopic(
        "Compares the frames or the fillers of verbs, or of one verb in several corpora (compare "
        "geben in NAME, NAME), with the strongest difference first.",
        {
            "compare lächeln, anlächeln": "",
            "compare geben, schenken by pattern": "",
            "compare geben by corpus": "each corpus against the rest",
            "compare fillers a of geben, schenken": "",
            "compare fillers a, d of geben": "two slots of one verb",
        },
    ),
    "similar": HelpTopic(
        "The verbs whose frames and fillers overlap most with those of the given verb. "
        "`clusters of VERB` and `compositionality of VERB` read stored analyses.",
        {"similar to klettern": "", "similar to geben by base_frame limit 5": ""},
    ),
    "sql": HelpTopic(
        "A statement that starts with an SQL keyword runs read-only on the public views. "
        "Alt-Enter inserts a line break.",
        {
            "SHOW TABLES": "list the views",
            "DESCRIBE lexicon": "list the columns of a view",
            "explain verbs where slot = g": "show the SQL of a query",
        },
    ),
}


def format_overview(command_descriptions: Mapping[str, str]) -> str:
    """Return the general help. `command_descriptions` is keyed by each command's usage."""
    return "\n\n".join(
        [
            _format_columns(OVERVIEW_EXAMPLES, _EXAMPLE_COLUMN_WIDTH),
            _format_columns(command_descriptions, _COMMAND_COLUMN_WIDTH),
            fill(f"Topics for `help TOPIC`: {', '.join(TOPICS)}.", _LINE_WIDTH),
        ]
    )


def format_topic(name: str) -> str:
    """Return the help for the topic `name`, or raise `InvalidQueryError` if there is none."""
    topic = TOPICS[resolve_name(_TOPIC_ALIASES.get(name.lower(), name), TOPICS, "topic")]
    examples = _format_columns(topic.examples, _EXAMPLE_COLUMN_WIDTH)
    return f"{fill(topic.description, _LINE_WIDTH)}\n\n{examples}"


def _format_columns(descriptions: Mapping[str, str], term_width: int) -> str:
    return "\n".join(
        f"  {term:<{term_width}}  {description}".rstrip()
        for term, description in descriptions.items()
    )
