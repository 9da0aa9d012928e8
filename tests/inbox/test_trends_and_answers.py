"""The trend of a repeated message, and the messages that wait for an answer."""

from datetime import UTC, datetime, timedelta

import pytest

from memtui.model.inbox import Message
from memtui.queries.inbox.trend import trend_of

NOON = datetime(2030, 6, 15, 12, tzinfo=UTC)


def trend(minutes_ago, titles=None):
    titles = titles or ["Down"] * len(minutes_ago)
    messages = []
    for number, (minutes, title) in enumerate(zip(minutes_ago, titles, strict=True)):
        time = None if minutes is None else NOON - timedelta(minutes=minutes)
        name = str(number)
        messages.append(
            Message(id=name, title=title, body=title, path=name, text="", time=time, author="kim")
        )
    return trend_of(messages, NOON)


@pytest.mark.parametrize(
    ("minutes_ago", "pace", "words"),
    [
        ([130, 70, 10], "steady", "3 times in 2 h, about every 1 h"),
        ([720, 660, 600], "stopped", "3 times in 2 h, about every 1 h, then none for 10 h"),
        ([240, 180, 120], None, "3 times in 2 h, about every 1 h"),
        ([106, 46, 16, 1], "speeding up", "4 times in 105 min, speeding up"),
        ([195, 135, 105, 90], None, "4 times in 105 min"),
        ([106, 91, 61, 1], "slowing down", "4 times in 105 min, slowing down"),
        ([300, 290, 100, 95, 5], None, "5 times in 5 h"),
        ([9000, 8000], None, "2 times in 17 h"),
        ([600, 600, 600], None, "3 times in a minute"),
        ([None, 20, 10], None, "3 times"),
    ],
)
def test_a_pace_is_named_only_if_the_times_show_it(minutes_ago, pace, words):
    found = trend(minutes_ago)
    assert (found.pace, found.describe(NOON)) == (pace, words)


@pytest.mark.parametrize(
    ("pattern", "numbers", "words", "direction"),
    [
        ("Disk 2 is {}% full", [80, 85, 91], "80% → 85% → 91%", "rising"),
        ("Queue depth: {}", ["1,200", 900, 40], "1,200 → 900 → 40", "falling"),
        ("The build took {} min", [3, 9.5, 4], "3 min → 9.5 min → 4 min", ""),
        ("{0} jobs are stuck at 10:0{0}", [1, 2, 3, 4, 5], "1 → … → 4 → 5", "rising"),
    ],
)
def test_a_measurement_is_followed(pattern, numbers, words, direction):
    measure = trend(range(len(numbers), 0, -1), [pattern.format(number) for number in numbers]).measure
    assert (str(measure), measure.direction) == (words, direction)


@pytest.mark.parametrize(
    "pattern",
    ["Order {} was lost", "PR #{} has conflicts", "web-{}s is down", "Host {0} at {0}0%", "Now at 1.{}.0"],
)
def test_a_number_that_names_something_has_no_trend(pattern):
    assert trend([3, 2, 1], [pattern.format(number) for number in (1, 2, 3)]).measure is None


def test_the_verb_gives_the_trend_of_read_and_unread_repeats(native):
    lines = [f"- 0{hour}:00 [high] kim: Silent for {hour} h\n" for hour in (6, 7, 8)]
    native.write("memory/inbox/2030-06-15.md", "".join(lines[:2]))
    native.do("inbox", "ack", "--all")
    native.append("memory/inbox/2030-06-15.md", lines[2])
    assert "3 times in 2 h, about every 1 h; 6 h → 7 h → 8 h" in native.run("inbox", "--unread").out
    found = native.ask("inbox")[0]["trend"]
    assert (found["values"], found["unit"], found["every_seconds"]) == ([6, 7, 8], "h", 3600)


def test_what_waits_for_an_answer(native):
    def send(text, *options, agent="kim"):
        return native.ask("inbox", "send", text, *options, agent=agent)["id"]

    def waiting():
        return sorted(message["text"] for message in native.ask("inbox", "--needs-answer"))

    question = send("Drop the table?", "--to", "pat")
    request = send("The key has expired", "--need", "a new key")
    send("Who has the lock?", "--to", "lee")
    send("It failed at https://example.com/?page=2 on `a ? b`", "--need", "nothing")
    send("Is anyone there?", agent=None)
    send("I have it", "--re", send("Who has the map?"), agent="lee")
    send("I would", "--re", question, agent="lee")
    native.do("inbox", "ack", "--all")
    assert waiting() == ["Drop the table?", "The key has expired"]
    native.do("inbox", "reply", question, "Yes")
    native.do("task", "add", "--from", request)
    assert waiting() == []
    native.do("undo")
    assert waiting() == ["The key has expired"]
