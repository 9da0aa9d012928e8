"""Mend a header so that any YAML reader gets from it what memtui does. Sound lines are left as they are."""

from memtui.text import plain_yaml
from memtui.text.frontmatter import header_items, read_header, second_header
from memtui.text.plain_yaml import YamlError


def repaired(content: str) -> str:
    """The same text if it cannot be mended without choosing between two values, or dropping one."""
    header = read_header(content)
    if not header.errors or not header.values:
        return content
    keys, rule = content[header.keys_start : header.keys_end], content[header.keys_end : header.body_start]
    end, body = "\r\n" if keys.endswith("\r\n") else "\n", content[header.body_start :]
    if second := second_header(content, header.body_start):
        keys, body = keys + second[0], content[second[1] :]
    lines: list[str] = []
    values: dict[str, object] = {}
    for key, text in header_items(keys):
        value = next(iter(read_header(f"---\n{text}---\n").values.values()), "") if key else ""
        if key and key in values:
            if values[key] != value:
                return content
            continue
        values[key] = value
        if key and not _is_sound(text) and isinstance(value, str | list):
            spelt = plain_yaml.serialize(value if isinstance(value, str) else [str(item) for item in value])
            text = f"{text.partition(':')[0].rstrip()}: {spelt}{end}"
        lines.append(text)
    mended = content[: header.keys_start] + "".join(lines) + (rule or f"---{end}") + body
    after = read_header(mended)
    return mended if not after.errors and after.values == header.values else content


def _is_sound(item: str) -> bool:
    try:
        return isinstance(plain_yaml.parse(item), dict)
    except YamlError:
        return False
