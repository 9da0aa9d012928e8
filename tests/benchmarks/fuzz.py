"""Fuzz the header, entry, incident and inbox parsers with coverage guidance. It needs atheris.

usage: python tests/benchmarks/fuzz.py -max_total_time=180 CORPUS_FOLDER
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["memtui"]):
    from safety import test_properties as properties

TEXT_CHECKS = [
    properties.test_each_line_of_a_day_file_is_in_exactly_one_message,
    properties.test_a_repair_keeps_every_value,
]
WORDS = [*properties.PIECES, "---\n"]


def check(data):
    """A byte above 127 stands for a whole line of the grammar, which mutation alone would seldom find."""
    expanded = b"".join(
        WORDS[byte % len(WORDS)].encode() + b"\n" if 127 < byte < 250 else bytes([byte]) for byte in data
    )
    content = expanded.decode("utf-8", "surrogateescape")
    try:
        check_text(content, expanded)
    except Exception:
        print(f"FAILED ON {content!r}", file=sys.stderr)
        raise


def check_text(content, expanded):
    properties.test_no_file_makes_a_reader_fail_and_a_header_and_body_are_the_whole.hypothesis.inner_test(
        expanded
    )
    properties.test_setting_a_key_changes_no_other_key_and_no_byte_of_the_body.hypothesis.inner_test(
        content, "x"
    )
    for path in ("decisions.md", "agents/kim/history.md", "agents/kim/charter.md"):
        properties.test_entries_are_exact_spans_and_no_line_is_in_two.hypothesis.inner_test(content, path)
    for test in TEXT_CHECKS:
        test.hypothesis.inner_test(content)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=200"], check)
    atheris.Fuzz()
