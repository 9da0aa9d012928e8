"""The fast parser for simple lines gives the same result as the full one."""

from hypothesis import given, settings, strategies as st

from memtui.text import plain_yaml

_VALUES = st.text(st.sampled_from("ab1 -:#\"'\\[]{},&*!|>%@`?~\té\r"), max_size=6)
_ITEMS = _VALUES | st.text(st.sampled_from("ab1:./@+-"), max_size=4).map("a{}".format)
_LISTS = st.lists(_ITEMS, max_size=3).map(", ".join).map("[{}]".format)
_LINES = st.builds(
    "{}: {}\n".format,
    st.sampled_from(["a", "b-c", "_d", "- e"]),
    _VALUES | _VALUES.map('"{}"'.format) | _VALUES.map("a{}".format) | _LISTS,
)


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(st.lists(_LINES | _VALUES.map("#{}\n".format), max_size=3).map("".join))
def test_simple_lines_are_read_as_yaml_reads_them(source):
    def outcome(parse):
        lines = {}
        try:
            return parse(source, lines), lines
        except plain_yaml.YamlError as error:
            return str(error)

    assert outcome(plain_yaml.parse) == outcome(plain_yaml.parse_in_full)
