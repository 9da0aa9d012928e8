"""What Codex's `config.toml` files say about the text that it loads."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from memtui.frozen import frozen
from memtui.layouts.setting_values import last_setting, strings_in, value_at

GOVERNING_KEYS = (
    "project_doc_max_bytes",
    "project_doc_fallback_filenames",
    "features.memories",
    "memories.use_memories",
    # These three give the model instructions, or name a file of them.
    "instructions",
    "developer_instructions",
    "model_instructions_file",
)


@frozen(kw_only=True)
class Settings:
    is_untrusted: bool
    max_bytes: int | None
    fallback_names: Sequence[str]
    has_memories: bool
    disabled_skills: frozenset[str]
    """Each is a skill's name, or the absolute path of its file."""


def read_settings(user_config: str, project_configs: Sequence[str], trust_paths: Sequence[str]) -> Settings:
    """Merge the texts of the user's config and, if the project is trusted, of its own from the top down.

    The first of `trust_paths` that the user's config lists says whether it is.
    """
    user = _parsed(user_config)
    levels = [value_at(user, "projects", path, "trust_level") for path in trust_paths]
    trust = next(filter(None, levels), "")
    layers = [user]
    if trust == "trusted":
        layers += map(_parsed, project_configs)

    max_bytes = last_setting(layers, "project_doc_max_bytes")
    has_feature = last_setting(layers, "features", "memories") is True
    return Settings(
        is_untrusted=trust == "untrusted",
        max_bytes=max_bytes if type(max_bytes) is int and max_bytes >= 0 else None,
        fallback_names=strings_in(last_setting(layers, "project_doc_fallback_filenames")),
        has_memories=has_feature and last_setting(layers, "memories", "use_memories") is not False,
        disabled_skills=_disabled_skills(user),
    )


def _disabled_skills(config: Mapping[str, Any]) -> frozenset[str]:
    entries = value_at(config, "skills", "config")
    if not isinstance(entries, list):
        return frozenset()
    disabled = [entry for entry in entries if value_at(entry, "enabled") is False]
    return frozenset(strings_in([entry.get("path") or entry.get("name") for entry in disabled]))


@lru_cache(maxsize=16)
def _parsed(config: str) -> dict[str, Any]:
    try:
        return tomllib.loads(config)
    except (ValueError, RecursionError):
        return {}
