"""Read `.memtui/config.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from memtui.markdown import plain_yaml
from memtui.markdown.plain_yaml import Value, YamlError
from memtui.model.config import CONFIG_PATH, FORMAT, Config, State, folder_fault
from memtui.model.finding import Finding, Severity
from memtui.model.ports import Files, Unreadable
from memtui.store.config_globs import read_globs


@dataclass(frozen=True)
class LoadedConfig:
    config: Config
    findings: tuple[Finding, ...] = ()

    @property
    def read_only(self) -> str:
        """The config names the owners, so nothing is written while part of it is not understood."""
        errors = (finding for finding in self.findings if finding.severity is Severity.ERROR)
        return next((f"the store is read-only: {error}" for error in errors), "")


def fault(line: int, message: str) -> Finding:
    return Finding("bad-config", CONFIG_PATH, line, message, Severity.ERROR)


def load_config(files: Files, place_only: bool = False) -> LoadedConfig:
    try:
        text = files.read(CONFIG_PATH)
    except Unreadable as error:
        return LoadedConfig(Config(), (fault(1, str(error)),))
    return parse_config(text.content if text else "", place_only)


@lru_cache(maxsize=16)
def parse_config(content: str, place_only: bool = False) -> LoadedConfig:
    """With `place_only`, just the format and the folder: all that an agent's append needs, and quick."""
    lines: dict[tuple[str, ...], int] = {}
    try:
        values = plain_yaml.parse(content, lines) or {}
    except YamlError as error:
        folder = _folder_in_broken(content)
        config = Config(folder=folder) if folder and not folder_fault(folder) else Config()
        return LoadedConfig(config, (fault(error.line, f"this is not valid YAML ({error}); mend that line"),))
    if not isinstance(values, dict):
        return LoadedConfig(Config(), (fault(1, "it must be lines of `key: value`"),))
    config, findings = _read_place(values, lines)
    rest = {key: value for key, value in values.items() if key not in ("format", "folder", "globs")}
    globs, faults = read_globs(values.get("globs", ""), lines)
    findings += [fault(*problem) for problem in faults]
    config = replace(
        config, globs=globs, home_files=str(values.get("home_files")).lower() not in ("false", "no", "off")
    )
    if place_only or not rest or config.format > FORMAT:
        return LoadedConfig(config, tuple(findings))
    from memtui.store.config_schema import validate  # late: pydantic is slow to import

    settings, problems = validate(rest, lines)
    return LoadedConfig(
        replace(settings, format=config.format, folder=config.folder, globs=globs, state=config.state),
        (*findings, *problems),
    )


def _folder_in_broken(content: str) -> str:
    """So that one bad line does not hide the whole store."""
    named = (line.partition(":")[2] for line in content.splitlines() if line.startswith("folder:"))
    return next(named, "").partition(" #")[0].strip(" \"'/")


def _read_place(
    values: Mapping[str, Value], lines: Mapping[tuple[str, ...], int]
) -> tuple[Config, list[Finding]]:
    config, findings = Config(), []
    number = str(values.get("format") or FORMAT).removesuffix(".0")
    if not (number.isascii() and number.isdigit() and len(number) < 9):
        findings.append(fault(lines[("format",)], f"format must be a whole number, such as {FORMAT}"))
    elif (config := Config(format=int(number))).format > FORMAT:
        message = f"format {number} is newer than this memtui, which knows format {FORMAT}; upgrade memtui"
        findings.append(fault(lines[("format",)], message))
    if folder := values.get("folder"):
        folder = folder.replace("\\", "/").removeprefix("./").rstrip("/") if isinstance(folder, str) else ""
        if problem := folder_fault(folder):
            findings.append(fault(lines[("folder",)], f"folder {problem}"))
        else:
            config = replace(config, folder=folder)
    if isinstance(state := values.get("state"), dict):
        config = replace(config, state=State(str(state.get("branch", "")), str(state.get("repo", ""))))
    return config, findings
