"""Check the config's keys and values against the Config type, and leave out those that are wrong."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from memtui.model.caps import CapCheck
from memtui.model.config import (
    EVERY_PROFILE,
    Budgets,
    Ceilings,
    Config,
    Evidence,
    Glob,
    Lifecycle,
    Owners,
    StateLocation,
    folder_error,
)
from memtui.model.machine import is_outside
from memtui.model.paths import HOME
from memtui.model.profile import parse_amount
from memtui.text.plain_yaml import Value
from memtui.text.regex import Regex

Key = tuple[str, ...]
Problem = tuple[Key, str]

_SECTIONS: dict[Key, type[Any]] = {
    (): Config,
    ("owners",): Owners,
    ("state",): StateLocation,
    ("budgets",): Budgets,
    ("lifecycle",): Lifecycle,
    ("evidence",): Evidence,
}
_LARGEST_THRESHOLD = 36_500
_EXPECTED = {"int": "a whole number", "bool": "true or false", "tuple": "a list", "string": "plain text"}
_PUBLIC_KEY = Regex(r"(?:ssh|ecdsa|sk)-\S+ [A-Za-z0-9+/]{40}")


@cache
def _adapter() -> TypeAdapter[Config]:
    return TypeAdapter(Config)


def validate(written: dict[str, Value], check_cap: CapCheck | None) -> tuple[Config, list[Problem]]:
    """Return the config that the valid keys give, and what is wrong with the others."""
    values = _expand_short_forms(written, ())
    problems = list(_unknown_keys(values, ()))
    # Each round removes the wrong keys, until what is left is valid.
    while True:
        try:
            config = _adapter().validate_python(values)
        except ValidationError as error:
            wrong = list(_type_problems(error))
        else:
            wrong = [*_value_problems(config), *_cap_problems(config, check_cap)]
            if not wrong:
                return config, problems
        problems += wrong
        for key, _ in wrong:
            _remove(values, key)


def _remove(values: dict[str, Any], key: Key) -> None:
    """Remove a key, or the nearest one above it that is written. A glob is removed as a whole."""
    if key[0] == "globs":
        key = key[:2]
    name, *rest = key
    inner = values.get(name)
    if rest and isinstance(inner, dict):
        _remove(inner, tuple(rest))
    else:
        values.pop(name, None)


def _expand_short_forms(value: Value, key: Key) -> Any:
    """Turn the short forms that people write into the full ones: `a, b` for a list, `10k` for a budget."""
    section = key[:1]
    if key == ("budgets", "tools") and not isinstance(value, dict):
        value = {EVERY_PROFILE: value}
    if section == ("globs",) and len(key) == 2 and isinstance(value, str):
        value = {"layer": value}
    if isinstance(value, dict):
        return {
            name: _expand_short_forms(inner, (*key, name)) for name, inner in value.items() if inner != ""
        }
    if not isinstance(value, str):
        return value
    if key == ("folder",):
        return value.replace("\\", "/").removeprefix("./").rstrip("/")
    if section == ("signers",) and len(key) == 2:
        return [value]
    is_owner_list = section == ("owners",) and (len(key) == 3 or key[-1] in ("policy", "decision"))
    if is_owner_list or key[:2] == ("budgets", "tools"):
        return [part.strip() for part in value.split(",")]
    if section == ("budgets",):
        return parse_amount(value) or value
    return value


def _unknown_keys(values: Mapping[str, Any], parent: Key) -> Iterator[Problem]:
    section = _SECTIONS.get(parent)
    if parent[:-1] == ("budgets", "layouts"):
        section = Ceilings
    elif parent[:-1] == ("globs",):
        section = Glob
    valid_names = [field.name for field in fields(section)] if section else []
    for name, value in values.items():
        key = (*parent, name)
        if valid_names and name not in valid_names:
            nearest = get_close_matches(name.lower(), valid_names, n=1)
            if nearest:
                advice = f"did you mean {nearest[0]}?"
            else:
                advice = f"the keys here are {', '.join(valid_names)}"
            yield key, f"{'.'.join(key)} is not a setting; {advice}"
        elif isinstance(value, dict):
            yield from _unknown_keys(value, key)


def _type_problems(error: ValidationError) -> Iterator[Problem]:
    for problem in error.errors():
        key = tuple(part for part in problem["loc"] if isinstance(part, str))
        if problem["type"] == "missing":
            yield key[:-1], f"{'.'.join(key[:-1])} needs a {key[-1]}"
        elif problem["type"] in ("enum", "literal_error"):
            yield key, f"{'.'.join(key)} must be one of {problem['ctx']['expected']}".replace("'", "")
        else:
            expected = _EXPECTED.get(problem["type"].partition("_")[0], "lines of `key: value`, indented")
            yield key, f"{'.'.join(key)} must be {expected}"


def _value_problems(config: Config) -> Iterator[Problem]:
    if config.format < 0:
        yield ("format",), "format must be a whole number, such as 1"
    problem = folder_error(config.folder)
    if problem:
        yield ("folder",), f"folder {problem}"
    for pattern in config.globs:
        if is_outside(pattern) or {"..", ".git", HOME} & set(pattern.split("/")):
            message = f"{pattern}: a glob must stay inside the store, and out of .git and {HOME}"
            yield ("globs", pattern), message
    for key, number, least in _budgets(config.budgets):
        if number < least:
            yield key, f"{'.'.join(key)} must be 1 or more; 0 turns off a ceiling other than tokens"
    for section in ("lifecycle", "evidence"):
        for name, number in asdict(getattr(config, section)).items():
            if not 1 <= number <= _LARGEST_THRESHOLD:
                yield (section, name), f"{section}.{name} must be from 1 to {_LARGEST_THRESHOLD:,}"
    for email, keys in config.signers.items():
        if not all(map(_PUBLIC_KEY.match, keys)):
            yield ("signers", email), f"signers.{email} must be the text of a .pub file: ssh-ed25519 AAAA…"


def _cap_problems(config: Config, check_cap: CapCheck | None) -> Iterator[Problem]:
    for name, amount in config.caps.items():
        if check_cap and (problem := check_cap(name, amount)):
            yield ("caps", name), problem


def _budgets(budgets: Budgets) -> Iterator[tuple[Key, int, int]]:
    """Yield each number under `budgets` with its key and the least that it may be."""
    yield ("budgets", "window"), budgets.window, 1
    yield ("budgets", "warn_percent"), budgets.warn_percent, 1
    for name, tokens in budgets.profiles.items():
        yield ("budgets", "profiles", name), tokens, 1
    groups: dict[Key, Ceilings] = {("budgets",): budgets}
    for name, ceilings in budgets.layouts.items():
        groups["budgets", "layouts", name] = ceilings
    for parent, ceilings in groups.items():
        for field in fields(Ceilings):
            number = getattr(ceilings, field.name)
            if number is not None:
                least = 1 if field.name == "tokens" else 0
                yield (*parent, field.name), number, least
