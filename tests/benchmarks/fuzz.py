"""Fuzz the header, entry, incident and inbox parsers with coverage guidance. It needs atheris.

usage: python tests/benchmarks/fuzz.py -max_total_time=180 CORPUS_FOLDER
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["memtui"]):
    from safety import test_properties as properties

LINES = [*properties.PIECES, "---\n"]


def expand(data):
    """Replace most bytes above 127 with a whole line of the grammar, which mutation would seldom find."""
    expanded = bytearray()
    for byte in data:
        if 127 < byte < 250:
            expanded += LINES[byte % len(LINES)].encode() + b"\n"
        else:
            expanded.append(byte)
    return bytes(expanded)


def run(test, *arguments):
    """Run a property test on our own input, in place of those that Hypothesis would make."""
    test.hypothesis.inner_test(*arguments)


def check(data):
    data = expand(data)
    text = data.decode("utf-8", "surrogateescape")
    try:
        run(properties.test_no_file_makes_a_reader_fail_and_a_header_and_body_are_the_whole, data)
        run(properties.test_setting_a_key_changes_no_other_key_and_no_byte_of_the_body, text, "x")
        for path in ("decisions.md", "agents/kim/history.md", "agents/kim/charter.md"):
            run(properties.test_entries_are_exact_spans_and_no_line_is_in_two, text, path)
        run(properties.test_each_line_of_a_day_file_is_in_exactly_one_message, text)
        run(properties.test_a_repair_keeps_every_value, text)
    except Exception:
        print(f"FAILED ON {text!r}", file=sys.stderr)
        raise


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=200"], check)
    atheris.Fuzz()
