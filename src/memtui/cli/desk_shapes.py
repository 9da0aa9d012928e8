"""What `--json` prints for messages, incidents, tasks and the brief. Add keys; never rename one."""

from datetime import datetime

from memtui.cli.shapes import Shape
from memtui.model.inbox import Incident, Section, Task, WorkItem
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.brief import Brief
from memtui.queries.inbox.incidents import linked_messages, resembles, rule_of
from memtui.queries.inbox.messages import InboxRow
from memtui.queries.inbox.tasks import list_tasks


def _stamp(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def message_shape(mail: InboxRow) -> Shape:
    message = mail.message
    return {
        "id": message.id,
        "time": _stamp(message.time),
        "from": message.author or None,
        "priority": message.priority,
        "text": message.body,
        "acked": not mail.is_unread,
        "verified": bool(message.evidence),
        "to": message.to or None,
        "need": message.need or None,
        "evidence": message.evidence,
        "re": message.replies_to,
        "acked_by": mail.acked_in and mail.acked_in.actor,
        "tampered": mail.tampering or None,
        "stray": message.is_stray,
        "path": message.path,
        "line": message.line,
    }


def _paper_shape(work_item: WorkItem) -> Shape:
    return {
        "id": work_item.id,
        "title": work_item.title,
        "path": work_item.path,
        "author": work_item.author or None,
        "created": _stamp(work_item.time),
    }


def incident_shape(snapshot: Snapshot, incident: Incident) -> Shape:
    rule = rule_of(snapshot, incident)
    return _paper_shape(incident) | {
        "status": incident.status,
        "open": incident.is_open,
        "age_days": incident.time and (snapshot.context.now - incident.time).days,
        "sections": {section.name.lower(): incident.sections.get(section) for section in Section},
        "missing": incident.missing,
        "recheck": incident.recheck or None,
        "sources": incident.sources,
        "messages": [message.id for message in linked_messages(snapshot, incident)],
        "rule": rule.status,
        "rule_id": rule.memory and rule.memory.id,
        "resembles": [other.id for other, _ in resembles(snapshot, incident)],
    }


def task_shape(task: Task) -> Shape:
    return _paper_shape(task) | {
        "status": task.status,
        "priority": task.priority,
        "role": task.role or None,
        "workstream": task.workstream or None,
        "claimed_by": task.claimed_by or None,
        "updated": _stamp(task.updated),
        "sources": task.sources,
    }


def brief_shape(brief: Brief) -> Shape:
    snapshot, news = brief.snapshot, brief.news
    changes = [
        {
            "event": d.event,
            "id": d.id,
            "title": d.title,
            "layer": d.layer,
            "path": d.path,
            "by": item.who,
            "how": item.how or None,
        }
        for item in (news.items if news else ())
        for d in [item.difference]
    ]
    return {
        "headline": brief.headline,
        "since": news and _stamp(news.since),
        "basis": news and news.basis,
        "unread": list(map(message_shape, brief.unread)),
        "incidents": [incident_shape(snapshot, incident) for incident in brief.incidents],
        "proposals": [
            {"id": p.id, "title": p.title, "to": p.to, "created": p.created, "held": p.held}
            for p in brief.proposals
        ],
        "oldest_proposal_days": brief.oldest_days,
        "changes": changes,
        "expiring": [
            {"id": m.id, "title": m.title, "event": event, "date": day} for m, event, day in brief.ending
        ],
        "tasks": list(map(task_shape, list_tasks(snapshot))),
        "budget": [{"profile": p.name, "tokens": p.tokens, "limit": p.limit} for p in snapshot.profiles],
    }
