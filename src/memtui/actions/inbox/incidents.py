"""Open an incident, add messages to it, fill it in and resolve it."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import field

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.inbox.messages import record_as_read
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.inbox.incidents import INCIDENTS, sections_of, with_sections
from memtui.model.change import Check
from memtui.model.inbox import INCIDENT, Incident, IncidentStatus, Message, Section
from memtui.queries.inbox.incidents import resembles
from memtui.queries.inbox.messages import InboxRow, read_inbox, with_repeats
from memtui.queries.inbox.trend import trend_of
from memtui.queries.lookup import find_anything, find_work_item
from memtui.text.content import line_end
from memtui.text.display import counted, one_line, quoted, shorten
from memtui.text.frontmatter import render_header, set_keys
from memtui.text.splice import slug

_LONGEST_QUOTE = 2000


def _filled_in(sections: Mapping[Section, str]) -> dict[Section, str]:
    return {section: text for section, text in sections.items() if text.strip()}


@frozen
class _Alarm:
    """A message and its repeats, as an incident takes them over."""

    repeats: tuple[Message, ...] = ()
    unread: tuple[InboxRow, ...] = ()
    """The repeats and replies that this change acknowledges."""

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(message.source for message in self.repeats)

    @property
    def summary_ending(self) -> str:
        return f", and settle {counted(len(self.unread), 'message')}" if self.unread else ""


def _find_alarm(staging: Staging, name: str) -> _Alarm:
    """Find a message's repeats, apart from those that belong to an incident already."""
    message = find_anything(staging.base, name) if name else None
    if not isinstance(message, Message):
        return _Alarm()
    threads = with_repeats(read_inbox(staging.base), message)
    taken = {source for incident in staging.base.incidents for source in incident.sources} - {message.source}
    all_repeats = threads[0].repeats if threads else (message,)
    repeats = tuple(repeat for repeat in all_repeats if repeat.source not in taken)
    for repeat in repeats:
        staging.note_quote(repeat.path)
    if staging.actor.is_agent:  # only a person acknowledges
        return _Alarm(repeats)
    return _Alarm(repeats, tuple(row for thread in threads for row in thread.unread))


@frozen
class OpenIncident(Intent):
    title: str = ""
    origin: str = ""
    """A message, log or note. It is cited and quoted. A message is settled, with its repeats."""
    sections: Mapping[Section, str] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    nonce: str = field(default_factory=lambda: secrets.token_hex(2))

    audit = AuditAction(INCIDENT, needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> tuple[str, ...] | None:
        return None if self.origin else ()  # a message's repeats can be in any file

    def stage(self, staging: Staging) -> Outcome:
        origin = quote_origin(staging, self.origin)
        alarm = _find_alarm(staging, self.origin)
        now = staging.context.now
        title = one_line(self.title) or origin.title
        staging.check(gates.required(title, "title", "give it a title"))
        quoted_sections, rest = sections_of(f"# {title}\n\n{origin.body}")
        story = shorten(rest, _LONGEST_QUOTE)
        trend = trend_of(alarm.repeats, now)
        if trend:
            story += f"\n\nIt came {trend.describe()}."
        sections = {Section.WHAT: story, **quoted_sections, **_filled_in(self.sections)}
        keys: dict[str, str | list[str]] = {
            "status": IncidentStatus.OPEN.value,
            "author": staging.actor.name,
            "created": now.isoformat(timespec="seconds"),
            "sources": list(dict.fromkeys(alarm.sources + origin.sources + self.sources)),
        }
        headings = "".join(f"\n## {section}\n" for section in Section)
        text = with_sections(f"{render_header(keys)}# {title}\n{headings}", _filled_in(sections))
        staging.check(gates.secret_gate(text, "the incident, line "))
        path = f"{staging.context.config.folder}/{INCIDENTS}/{now:%Y-%m-%d}-{slug(title, 40)}-{self.nonce}.md"
        incident = staging.write_work_item(path, text)
        assert isinstance(incident, Incident)
        for other, likeness in resembles(staging.base, incident)[:1]:
            staging.warn("repeat", f"{likeness}% like {quoted(other.title)} ({other.id})")
        record_as_read(staging, alarm.unread)
        return Outcome(f"Open the incident {quoted(title)}{alarm.summary_ending}", created=incident.id)


@frozen
class UpdateIncident(Intent):
    """Change an incident. What is left empty stays as it is."""

    name: str
    status: IncidentStatus | None = None
    sections: Mapping[Section, str] = field(default_factory=dict)
    recheck: str = ""
    sources: tuple[str, ...] = ()
    reason: str = ""

    audit = AuditAction(INCIDENT, other_names=("resolve",), needs_owner=NeedsOwner.NEVER)

    def stage(self, staging: Staging) -> Outcome:
        old = find_work_item(staging.base.incidents, self.name, "incident")
        staging.expect_unchanged(old.hash)
        staging.check(gates.secret_gate("\n".join([self.recheck, *self.sources]), "what you typed, line "))
        new = stage_sections(staging, old, self.sections, self._header_changes(staging, old))
        if self.status is IncidentStatus.RESOLVED:
            staging.check(_resolution_gates(new))
            return Outcome(f"Resolve {quoted(old.title)}", self.reason, audit_name="resolve")
        if new.text == old.text:
            staging.check([gates.blocked("change", "nothing would change", needs="change")])
        return Outcome(f"Update the incident {quoted(old.title)}", self.reason)

    def _header_changes(self, staging: Staging, old: Incident) -> dict[str, str | list[str] | None]:
        keys: dict[str, str | list[str] | None] = {}
        if self.status and self.status is not old.status:
            keys["status"] = self.status.value
            keys["resolved"] = str(staging.context.today) if self.status is IncidentStatus.RESOLVED else None
            if old.status is IncidentStatus.RESOLVED:  # it is reopened, so that evidence was wrong
                keys["recheck"] = None
        if self.recheck.strip():
            keys["recheck"] = self.recheck.strip()
        if self.sources:
            keys["sources"] = list(dict.fromkeys(old.sources + self.sources))
        return keys


@frozen
class AddToIncident(Intent):
    """Cite a message and its repeats in an incident that exists, and settle them."""

    name: str
    message: str

    audit = AuditAction(INCIDENT, needs_owner=NeedsOwner.NEVER)

    def stage(self, staging: Staging) -> Outcome:
        incident = find_work_item(staging.base.incidents, self.name, "incident")
        staging.expect_unchanged(incident.hash)
        message = find_work_item(staging.base.messages, self.message, "message")
        alarm = _find_alarm(staging, message.id)
        sources = list(dict.fromkeys([*incident.sources, *alarm.sources, message.source]))
        if set(sources) == set(incident.sources) and not alarm.unread:
            raise Refused(f"{quoted(incident.title)} cites it already")
        stage_sections(staging, incident, {}, {"sources": sources})
        record_as_read(staging, alarm.unread)
        return Outcome(f"Add it to the incident {quoted(incident.title)}{alarm.summary_ending}")


def stage_sections(
    staging: Staging,
    old: Incident,
    sections: Mapping[Section, str],
    keys: Mapping[str, str | list[str] | None] = {},
) -> Incident:
    """Write the sections that are not empty, and the header keys. Return the incident as it will be."""
    changed = {name: text for name, text in _filled_in(sections).items() if text != old.sections.get(name)}
    staging.check(gates.secret_gate("\n".join(changed.values()), "what you typed, line "))
    text = set_keys(old.text, keys, line_end(old.text))
    new = staging.write_work_item(old.path, with_sections(text, changed))
    assert isinstance(new, Incident)
    return new


def _resolution_gates(incident: Incident) -> Iterator[Check]:
    cause = incident.sections.get(Section.CAUSE, "")
    rule = incident.sections.get(Section.RULE, "")
    for name, value, request in (
        ("cause", cause, "give its root cause"),
        ("rule", rule, "give the permanent rule that keeps it from coming back"),
        ("recheck", incident.recheck, "give evidence that the check which failed was run again"),
    ):
        if value:
            yield gates.met(name, shorten(one_line(value), 90))
        else:
            yield gates.blocked(name, request, needs=name)
