import pickle

import pytest

from subcatdb.arguments import parse_choice
from subcatdb.errors import InputError
from subcatdb.frames import Voice
from subcatdb.messages import Message, Parameter, find_similar_names, format_suggestions


class LineError(InputError):
    def __init__(self, line, reason):
        super().__init__(t"line {line:,}: {reason}")
        self.line = line


def test_message_uses_python_syntax():
    assert Message(t"Pass {Parameter('voice', Voice.PASSIVE)}.") == "Pass voice='passive'."


def test_nested_message_keeps_parameters_through_pickling():
    error = pickle.loads(pickle.dumps(LineError(1200, Message(t"pass {Parameter('encoding')}"))))
    assert (type(error), error.line, str(error)) == (LineError, 1200, "line 1,200: pass encoding")
    assert error.message.render(lambda parameter: parameter.name.upper()).endswith("ENCODING")


def test_parse_choice_names_parameter_and_value():
    assert parse_choice(Voice, "active", "voice") is Voice.ACTIVE
    with pytest.raises(InputError, match="voice must be one of active, passive, got 'middle'"):
        parse_choice(Voice, "middle", "voice")


def test_suggestions_ignore_case():
    names = find_similar_names("s-das", ["S-dass", "nad"])
    assert format_suggestions(names) == " Did you mean S-dass?"
