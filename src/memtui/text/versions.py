"""Tell whether two texts of a data file, such as package.json, differ in nothing but versions."""

from memtui.text.regex import Regex

_DATA_SUFFIXES = (".json", ".jsonc", ".toml", ".yaml", ".yml", ".xml", ".lock", ".mod", ".cfg")
# "1.2.3", "v1.2.3-rc.1", "^1.2" or ">=3", but not the number 1.5 or the address 10.0.0.1
_VERSION = r"(?:(?:[~^]|[<>=~]=)\d+(?:\.[\dx]+){0,2}|v?\d+\.\d+\.\d+)(?:-[a-z]+\.?\d*)?(?![\w.])"
_ANY_VERSION = Regex(rf"(?:(?<![\w.])|(?=[<>=~]=)){_VERSION}")
# '"react": "^19.1.0"' or 'serde = "1.0.2"'
_DEPENDENCY = Regex(rf'(?<![\w@/.-])"?[\w@/.-]+"?\s*[:=]\s*"{_VERSION}"')
_LAYOUT = Regex(r"[\s,]+")


def is_only_new_versions(path: str, old: str, new: str) -> bool:
    """Tell whether a data file only has other versions, other dependencies or other white space."""
    return path.endswith(_DATA_SUFFIXES) and _without_versions(old) == _without_versions(new)


def _without_versions(text: str) -> str:
    text = _ANY_VERSION.sub("VERSION", _DEPENDENCY.sub("", text))
    return _LAYOUT.sub("", text)
