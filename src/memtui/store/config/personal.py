"""A person's own settings, in their config folder: the theme, themes of their own, and keys."""

import os
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_config_path

from memtui.errors import UsageError, WriteFailed
from memtui.store import atomic
from memtui.text import plain_yaml
from memtui.text.content import Text, line_end
from memtui.text.frontmatter import with_keys

Settings = dict[str, tuple[str, str]]
"""Each key's value, and its place as FILE:LINE."""


def personal_path(name: str) -> Path:
    return user_config_path("memtui", appauthor=False) / name


def theme_files() -> dict[str, list[Path]]:
    """Return each theme's files by its name: the shipped one first, then the person's own."""
    package = Path(__file__).parents[2]
    shipped = package / "themes"
    if not shipped.is_dir():  # in a checkout, the themes are beside src/
        shipped = package.parents[1] / "themes"
    files: dict[str, list[Path]] = {}
    for folder in (shipped, personal_path("themes")):
        for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
            files.setdefault(path.stem, []).append(path)
    return files


def _read_text(path: Path) -> Text:
    try:
        return Text.decode(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Text("")
    except OSError as error:
        raise UsageError(f"{path} cannot be read ({error.strerror}); check its permissions") from None


def read_settings(path: Path) -> Settings:
    lines: dict[tuple[str, ...], int] = {}
    try:
        values = plain_yaml.parse(_read_text(path).content, lines) or {}
    except plain_yaml.YamlError as error:
        raise UsageError(f"{path}:{error.line}: this is not valid YAML ({error}); fix that line") from None
    if not isinstance(values, dict):
        raise UsageError(f"{path}:1: it must be lines of `key: value`")
    settings = {}
    for key, value in values.items():
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        settings[key] = (text, f"{path}:{lines[(key,)]}")
    return settings


def write_settings(path: Path, values: Mapping[str, str | None]) -> None:
    """Set these keys, or remove those whose value is None. Comments and other keys stay."""
    read_settings(path)  # so that a broken file is reported, and not written over
    text = _read_text(path)
    end = line_end(text.content)
    content = text.content
    if content and not content.endswith("\n"):
        content += end
    write_personal_file(path, Text(with_keys(content, values, end), text.encoding).encode())


def write_personal_file(path: Path, data: bytes) -> None:
    """Write a file of the person's settings. If it is a link, the link stays and its target is written."""
    try:
        atomic.replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise WriteFailed(f"cannot write {path}: {error.strerror}; check its permissions") from None
