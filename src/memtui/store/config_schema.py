"""Check the config's keys and values against the Config type."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, fields
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter, ValidationError

from memtui.markdown.plain_yaml import Value
from memtui.model.caps import CAPS, Unit, overridden
from memtui.model.config import EVERY_PROFILE, Budgets, Ceilings, Config, Evidence, Lifecycle, Owners, State
from memtui.model.finding import Finding
from memtui.model.profile import amount_of
from memtui.store.config_file import fault

_SECTIONS: dict[tuple[str, ...], type[Any]] = {
    (): Config,
    ("owners",): Owners,
    ("state",): State,
    ("budgets",): Budgets,
    ("lifecycle",): Lifecycle,
    ("evidence",): Evidence,
}
_LARGEST_THRESHOLD = 36_500
_EXPECTED = {"int": "a whole number", "bool": "true or false", "tuple": "a list", "string": "plain text"}

Lines = Mapping[tuple[str, ...], int]


def validate(values: dict[str, Value], lines: Lines) -> tuple[Config, list[Finding]]:
    findings = list(_unknown_keys(lines))
    try:
        config = TypeAdapter(Config).validate_python(_as_meant(values, ()))
    except ValidationError as error:
        for problem in error.errors():
            key = tuple(part for part in problem["loc"] if isinstance(part, str))
            expected = _EXPECTED.get(problem["type"].partition("_")[0], "lines of `key: value`, indented")
            findings.append(fault(lines.get(key, 1), f"{'.'.join(key)} must be {expected}"))
        return Config(), findings
    budgets = config.budgets
    ceilings = [budgets, *budgets.layouts.values()]
    needed = [budgets.window, budgets.warn_percent, *budgets.profiles.values(), *(c.tokens for c in ceilings)]
    optional = [getattr(c, field.name) or 0 for c in ceilings for field in fields(Ceilings)]
    if min(number for number in needed if number is not None) < 1 or min(optional) < 0:
        message = "every budget must be 1 or more; 0 turns off a ceiling other than tokens"
        return Config(), [*findings, fault(lines[("budgets",)], message)]
    wrong = [
        fault(lines[section, key], f"{section}.{key} must be from 1 to {_LARGEST_THRESHOLD:,}")
        for section in ("lifecycle", "evidence")
        for key, number in asdict(getattr(config, section)).items()
        if not 1 <= number <= _LARGEST_THRESHOLD
    ]
    for email, keys in config.signers.items():
        if not all(re.match(r"(?:ssh|ecdsa|sk)-\S+ [A-Za-z0-9+/]{40}", key) for key in keys):
            wrong.append(
                fault(
                    lines["signers", email],
                    f"signers.{email} must be the text of a .pub file: ssh-ed25519 AAAA…",
                )
            )
    for name, written in config.caps.items():
        if name not in CAPS:
            wrong.append(
                fault(
                    lines["caps", name],
                    f"{name} is not a cap; did you mean {get_close_matches(name, CAPS, 1, 0)[0]}?",
                )
            )
        elif not overridden(CAPS[name], written, ""):
            wrong.append(
                fault(lines["caps", name], f"{name} must be a number, and perhaps a unit: {', '.join(Unit)}")
            )
    return Config() if wrong else config, findings + wrong


def _as_meant(value: Value, key: tuple[str, ...]) -> object:
    """An empty key is an absent one, `a, b` is a list where one is wanted, and `10k` is a budget."""
    if key == ("budgets", "tools") and not isinstance(value, dict):
        value = {EVERY_PROFILE: value}
    if isinstance(value, dict):
        return {name: _as_meant(inner, (*key, name)) for name, inner in value.items() if inner != ""}
    if not isinstance(value, str):
        return value
    if key[:1] == ("signers",) and key[1:]:
        return [value]
    is_owner_list = key in (("owners", "policy"), ("owners", "decision")) or (
        key[:1] == ("owners",) and len(key) == 3
    )
    if is_owner_list or key[:2] == ("budgets", "tools"):
        return [part.strip() for part in value.split(",")]
    return amount_of(value) or value if key[:1] == ("budgets",) else value


def _unknown_keys(lines: Lines) -> Iterator[Finding]:
    for key, line in lines.items():
        section = Ceilings if key[:-2] == ("budgets", "layouts") else _SECTIONS.get(key[:-1])
        known = [field.name for field in fields(section)] if section else []
        if known and key[-1] not in known:
            nearest = get_close_matches(key[-1].lower(), known, n=1)
            mend = f"did you mean {nearest[0]}?" if nearest else f"the keys here are {', '.join(known)}"
            yield fault(line, f"{'.'.join(key)} is not a setting; {mend}")
