"""Read `.memtui/config.yaml`. A bad key is reported and left out, and the other keys still count."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.model.caps import CapCheck
from memtui.model.config import FORMAT, Config
from memtui.model.finding import Finding, Severity
from memtui.model.paths import CONFIG_PATH
from memtui.model.ports import Files, Unreadable
from memtui.store.cache.files import NO_STORE, key_digest
from memtui.text import plain_yaml
from memtui.text.frontmatter import header_items
from memtui.text.plain_yaml import KeyLines, Value, YamlError

_LOCATION_KEYS = ("format", "folder", "globs")
"""The keys that say where the memory is."""


class ConfigError(NamedTuple):
    key: str
    """The top-level key that it is under. Empty if that is not known."""
    line: int
    message: str

    def as_finding(self) -> Finding:
        return Finding("bad-config", CONFIG_PATH, self.line, self.message, Severity.ERROR)


@frozen
class LoadedConfig:
    config: Config
    errors: tuple[ConfigError, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(error.as_finding() for error in self.errors)

    def why_read_only(self, for_append: bool = False) -> str:
        """Say why nothing may be written, or return "".

        The config names the owners, so any error stops a person's change. An agent's append only needs to
        know where the memory is.
        """
        for error in self.errors:
            if not for_append or error.key in ("", *_LOCATION_KEYS):
                return f"the store is read-only: {error.as_finding()}"
        return ""


def load_config(files: Files, check_cap: CapCheck) -> LoadedConfig:
    try:
        text = files.read(CONFIG_PATH)
    except Unreadable as error:
        return LoadedConfig(Config(home_files=False), (ConfigError("", 1, str(error)),))
    return parse_config(text.content if text else "", check_cap)


@lru_cache(maxsize=16)
def parse_config(content: str, check_cap: CapCheck | None = None) -> LoadedConfig:
    """Parse the config's text. Only the layouts know the caps, so without `check_cap` any cap passes."""
    if not content:
        return LoadedConfig(Config())
    from memtui.store.cache.values import recall_value, save_value  # late: msgspec takes time to import

    # The same text always gives the same result, so it is kept by its text, whichever store it is from.
    key = (content, check_cap is not None)
    name = f"{key_digest(key).hex()[:24]}.config"
    loaded = recall_value(NO_STORE, name, key, LoadedConfig)
    if loaded is None:
        loaded = _validate_text(content, check_cap)
        save_value(NO_STORE, name, key, loaded)
    return loaded


def _validate_text(content: str, check_cap: CapCheck | None) -> LoadedConfig:
    from memtui.store.config.schema import validate  # late: pydantic is slow to import

    lines: KeyLines = {}
    values, errors = _read_yaml(content, lines)
    config, problems = validate(values, check_cap)
    if config.format > FORMAT:  # its other keys may well be right for that format
        message = f"format {config.format} is newer than this memtui, which knows format {FORMAT}"
        problems = [(("format",), f"{message}; upgrade memtui")]
    for key, message in problems:
        line = lines.get(key) or lines.get(key[:-1], 1)  # a short form has no line for its inner key
        errors.append(ConfigError(key[0], line, message))
    if errors and _is_home_files_in_doubt(content, values):
        config = replace(config, home_files=False)
    return LoadedConfig(config, tuple(sorted(errors, key=lambda error: error.line)))


def _read_yaml(content: str, lines: KeyLines) -> tuple[dict[str, Value], list[ConfigError]]:
    """Parse the file, and fill `lines`. If it is not valid YAML, return what can be saved of it."""
    try:
        values = plain_yaml.parse(content, lines) or {}
    except YamlError as error:
        problem = ConfigError("", error.line, f"this is not valid YAML ({error}); fix that line")
    else:
        if isinstance(values, dict):
            return values, []
        problem = ConfigError("", 1, "it must be lines of `key: value`")
    lines.clear()
    return _read_valid_keys(content, lines), [problem]


def _read_valid_keys(content: str, lines: KeyLines) -> dict[str, Value]:
    """Return each top-level key that is valid YAML by itself. Of two with one name, the first counts."""
    values: dict[str, Value] = {}
    lines_above = 0
    for _, text in header_items(content + "\n"):
        item_lines: KeyLines = {}
        with suppress(YamlError):
            item = plain_yaml.parse(text, item_lines)
            if isinstance(item, dict) and item.keys().isdisjoint(values):
                values.update(item)
                lines.update({key: lines_above + line for key, line in item_lines.items()})
        lines_above += text.count("\n")
    return values


def _is_home_files_in_doubt(content: str, values: dict[str, Value]) -> bool:
    """Tell whether the file may have meant `home_files: false`: misspelt, indented or given twice."""
    from difflib import get_close_matches  # late: only a mistake needs it

    lines = [line for line in content.splitlines() if not line.startswith("#")]
    names = [line.partition(":")[0].strip().lower() for line in lines]
    attempts = get_close_matches("home_files", names, cutoff=0.75)
    is_clearly_on = len(attempts) == 1 and str(values.get("home_files")).lower() in ("true", "yes", "on")
    return bool(attempts) and not is_clearly_on
