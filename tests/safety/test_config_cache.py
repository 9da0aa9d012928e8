"""The cached config is what validating its text gives, whatever happens to the cache."""

from pathlib import Path

import pytest

from memtui.layouts.registry import cap_error
from memtui.store.config import schema
from memtui.store.config.loading import parse_config

CONFIG = """\
folder: memory
owners: {policy: pat@example.com, workstreams: {billing: [ada@example.com]}, self_approval: false}
budgets: {tokens: 10k, layouts: {claude: {index_lines: 0}}, tools: tools.json}
globs: {"notes/*.md": {layer: decision, load: always}, "logs/*.md": scratch}
caps: {no.such_cap: 3}
comit: true
"""


def parse_in_a_new_run(content, check_cap=cap_error):
    parse_config.cache_clear()
    return parse_config(content, check_cap)


def test_a_second_run_gets_the_same_values_and_errors_without_validating(monkeypatch):
    first = parse_in_a_new_run(CONFIG)
    assert [error.key for error in first.errors] == ["caps", "comit"]
    monkeypatch.delattr(schema, "validate")
    assert repr(parse_in_a_new_run(CONFIG)) == repr(first)


def test_another_text_or_another_check_is_validated_anew():
    parse_in_a_new_run(CONFIG)
    assert parse_in_a_new_run(CONFIG.replace("pat@", "sam@")).config.owners.policy == ("sam@example.com",)
    assert [error.key for error in parse_in_a_new_run(CONFIG, None).errors] == ["comit"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"pat@", b"eve@")]
)
def test_a_damaged_config_cache_is_not_used(damage):
    expected = parse_in_a_new_run(CONFIG)
    [cache] = Path.home().glob("**/memtui/*.config")
    cache.write_bytes(damage(cache.read_bytes()))
    assert parse_in_a_new_run(CONFIG) == expected
