"""Open an incident, fill it in, resolve it, and propose its rule."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from memtui.actions.engine import gates
from memtui.actions.engine.origin import quote_origin
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.queue.propose import new_proposal_id, stage_proposal
from memtui.errors import Refused
from memtui.layouts.inbox.incidents import INCIDENTS, sections_of, with_sections
from memtui.layouts.protocol import Draft
from memtui.model.change import Check, Verdict
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.model.layer import Layer
from memtui.model.proposal import Justification
from memtui.queries.inbox.incidents import resembles, why_rule_not_proposable
from memtui.queries.lookup import find_work_item
from memtui.text.content import line_end
from memtui.text.display import one_line, quoted, shorten
from memtui.text.frontmatter import render_header, set_keys
from memtui.text.outline import plain
from memtui.text.splice import slug

_LONGEST_QUOTE = 2000


def _said(sections: Mapping[Section, str]) -> dict[Section, str]:
    return {section: text for section, text in sections.items() if text.strip()}


@dataclass(frozen=True)
class OpenIncident(Intent):
    title: str = ""
    origin: str = ""
    """A message, log or note. It is cited, and what it says is quoted."""
    sections: Mapping[Section, str] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    nonce: str = field(default_factory=lambda: secrets.token_hex(2))

    open_to_agents = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.origin,) if self.origin else ()

    def stage(self, staging: Staging) -> Outcome:
        origin, now = quote_origin(staging, self.origin), staging.context.now
        title = one_line(self.title) or origin.title
        staging.check(gates.given(title, "title", "give it a title"))
        quoted_sections, rest = sections_of(f"# {title}\n\n{origin.body}")
        sections = (
            {Section.WHAT: shorten(rest, _LONGEST_QUOTE)} | quoted_sections | dict(_said(self.sections))
        )
        keys: dict[str, str | list[str]] = {
            "status": IncidentStatus.OPEN.value,
            "author": staging.actor.name,
            "created": now.isoformat(timespec="seconds"),
            "sources": list(origin.sources + self.sources),
        }
        outline = render_header(keys) + f"# {title}\n" + "".join(f"\n## {section}\n" for section in Section)
        text = with_sections(outline, _said(sections))
        staging.check(gates.secret_gate(text, "the incident, line "))
        path = f"{staging.context.config.folder}/{INCIDENTS}/{now:%Y-%m-%d}-{slug(title, 40)}-{self.nonce}.md"
        incident = staging.write_work_item(path, text)
        assert isinstance(incident, Incident)
        for other, likeness in resembles(staging.base, incident)[:1]:
            staging.check(
                [Check("repeat", Verdict.WARNING, f"{likeness}% like {quoted(other.title)} ({other.id})")]
            )
        return Outcome("incident", f"Open the incident {quoted(title)}", created=incident.id)


@dataclass(frozen=True)
class UpdateIncident(Intent):
    """What is left empty stays as it is."""

    name: str
    status: IncidentStatus | None = None
    sections: Mapping[Section, str] = field(default_factory=dict)
    recheck: str = ""
    sources: tuple[str, ...] = ()
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        old = find_work_item(staging.base.incidents, self.name, "incident")
        staging.reviewed.append(old.hash)
        keys: dict[str, str | list[str] | None] = {}
        if self.status and self.status is not old.status:
            is_resolved = self.status is IncidentStatus.RESOLVED
            keys = {
                "status": self.status.value,
                "resolved": str(staging.context.today) if is_resolved else None,
            }
            if old.status is IncidentStatus.RESOLVED:  # that evidence has just been shown wrong
                keys["recheck"] = None
        if self.recheck.strip():
            keys["recheck"] = self.recheck.strip()
        if self.sources:
            keys["sources"] = list(dict.fromkeys(old.sources + self.sources))
        changed = {s: text for s, text in _said(self.sections).items() if text != old.sections.get(s)}
        staging.check(
            gates.secret_gate(
                "\n".join([*changed.values(), self.recheck, *self.sources]), "what you typed, line "
            )
        )
        new = staging.write_work_item(
            old.path, with_sections(set_keys(old.text, keys, line_end(old.text)), changed)
        )
        assert isinstance(new, Incident)
        if self.status is IncidentStatus.RESOLVED:
            staging.check(gates.resolution_gates(new))
            return Outcome("resolve", f"Resolve {quoted(old.title)}", self.reason)
        if new.text == old.text:
            staging.check(gates.given("", "change", "nothing would change"))
        return Outcome("incident", f"Update the incident {quoted(old.title)}", self.reason)


@dataclass(frozen=True)
class ProposeRule(Intent):
    """A lesson in scratch, and a proposal to make it a decision."""

    name: str
    title: str = ""
    id: str = field(default_factory=new_proposal_id)

    open_to_agents = True

    @property
    def mentions(self) -> None:
        return None

    def stage(self, staging: Staging) -> Outcome:
        incident = find_work_item(staging.base.incidents, self.name, "incident")
        staging.reviewed.append(incident.hash)
        if objection := why_rule_not_proposable(staging.base, incident):
            raise Refused(objection)
        staging.quoted.add(incident.path)
        rule, cause = incident.sections[Section.RULE], incident.sections[Section.CAUSE]
        sentence = re.split(r"(?<=[.!?])\s", one_line(plain(rule).lstrip("#->* ")))[0].rstrip(".")
        title = one_line(self.title) or shorten(sentence, 90)
        justification = Justification(sources=(incident.source,))
        body = (
            f"Why: {one_line(cause)}"
            if title == one_line(rule).rstrip(".")
            else f"{rule}\n\nWhy: {one_line(cause)}"
        )
        draft = Draft(title, body, Layer.SCRATCH, staging.actor.name, justification, keys={"kind": "lesson"})
        staging.check(gates.secret_gate(body, "the rule, line "))
        lesson = staging.memory_at(staging.place(draft)[1])
        stage_proposal(staging, self.id, lesson, Layer.DECISION, justification)
        return Outcome("propose", f"Propose {quoted(title)} as decision", created=self.id)
