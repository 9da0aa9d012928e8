"""A pattern at the top of a module is compiled when it is first used."""

import pkgutil
import re
from importlib import import_module

import memtui
from memtui.text.regex import Regex


def test_a_pattern_is_compiled_by_its_first_use_and_keeps_its_flags():
    pattern = Regex("a+", re.IGNORECASE)
    assert "compiled" not in vars(pattern)
    assert pattern.findall("Aa b a") == ["Aa", "a"]


def test_every_pattern_compiles_since_no_import_would_show_a_mistake():
    patterns = []
    for module in pkgutil.walk_packages(memtui.__path__, "memtui."):
        if module.name != "memtui.__main__":
            values = vars(import_module(module.name)).values()
            patterns += [value for value in values if isinstance(value, Regex)]
    assert len(patterns) > 100
    for each in patterns:
        assert each.compiled.pattern == each.pattern
