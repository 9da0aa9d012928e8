"""What `--json` prints for messages, incidents and tasks."""

from memtui.cli.shapes import Shape, timestamp
from memtui.model.inbox import Incident, Section, Task, WorkItem
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import linked_messages, resembles, rule_of
from memtui.queries.inbox.messages import InboxRow
from memtui.queries.inbox.trend import Trend


def message_shape(row: InboxRow) -> Shape:
    message = row.message
    return {
        "id": message.id,
        "time": timestamp(message.time),
        "from": message.author or None,
        "priority": message.priority,
        "text": message.body,
        "acked": not row.is_unread,
        "verified": bool(message.evidence),
        "to": message.to or None,
        "need": message.need or None,
        "evidence": message.evidence,
        "re": message.replies_to,
        "acked_by": row.acked_in.actor if row.acked_in else None,
        "tampered": row.tampering or None,
        "stray": message.is_stray,
        "path": message.path,
        "line": message.line,
    }


def trend_shape(trend: Trend | None) -> Shape | None:
    if trend is None:
        return None
    measure = trend.measure
    return {
        "count": trend.count,
        "first": timestamp(trend.first),
        "last": timestamp(trend.last),
        "every_seconds": round(trend.interval.total_seconds()) if trend.interval else None,
        "pace": trend.pace,
        "values": measure.values if measure else None,
        "unit": (measure.unit.strip() or None) if measure else None,
        "direction": (measure.direction or None) if measure else None,
    }


def _work_item_shape(item: WorkItem) -> Shape:
    return {
        "id": item.id,
        "title": item.title,
        "path": item.path,
        "author": item.author or None,
        "created": timestamp(item.time),
    }


def incident_shape(snapshot: Snapshot, incident: Incident) -> Shape:
    rule = rule_of(snapshot, incident)
    return _work_item_shape(incident) | {
        "status": incident.status,
        "open": incident.is_open,
        "age_days": (snapshot.context.now - incident.time).days if incident.time else None,
        "sections": {section.name.lower(): incident.sections.get(section) for section in Section},
        "missing": incident.missing,
        "recheck": incident.recheck or None,
        "sources": incident.sources,
        "messages": [message.id for message in linked_messages(snapshot, incident)],
        "rule": rule.status,
        "rule_in_force": rule.is_in_force,
        "rule_id": rule.memory.id if rule.memory else None,
        "resembles": [other.id for other, _ in resembles(snapshot, incident)],
    }


def task_shape(task: Task) -> Shape:
    return _work_item_shape(task) | {
        "status": task.status,
        "priority": task.priority,
        "role": task.role or None,
        "workstream": task.workstream or None,
        "claimed_by": task.claimed_by or None,
        "updated": timestamp(task.updated),
        "sources": task.sources,
    }
