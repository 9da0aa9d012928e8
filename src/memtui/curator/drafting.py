"""Send one request to the program that drafts. This is the only way in which text leaves memtui."""

import json
import os
import re
from threading import Event

from memtui.curator.curator import Curator
from memtui.curator.drafters import TIMEOUT_VARIABLE
from memtui.errors import DraftFailed, Refused
from memtui.layouts.clients import without_session
from memtui.layouts.drafting_clients import DRAFTING_CLIENTS, Reply
from memtui.model.drafting import Drafted, Drafter, DraftRequest
from memtui.queries.drafting.answers import read_answer, without_controls
from memtui.store.config.draft_consent import has_agreed, record_agreement
from memtui.store.git.checkouts import project_of
from memtui.store.programs import MOST_BYTES, Ending, Finished, run_once
from memtui.text.content import Text
from memtui.text.display import counted, one_line
from memtui.text.secrets.detection import MASK, masked_text
from memtui.text.tokens import estimate_tokens

_SIGN_IN = re.compile(
    r"\b(?:log(?:ged)?|sign(?:ed)?)[ -]?in\b|\bauth(?:enticat|oriz|\b)|unauthori[sz]ed|api[ _-]?key|\b401\b",
    re.IGNORECASE,
)
_LONGEST_ERROR = 300


class DraftJob:
    """One request to one program. Make it on the curator's thread; `run` may be on any other."""

    def __init__(self, curator: Curator, drafter: Drafter, request: DraftRequest) -> None:
        curator.require_person()
        self.drafter = drafter
        self.request = request
        self._curator = curator
        self._project = project_of(curator.root)
        self._machine = curator.snapshot.context.machine
        self._client = DRAFTING_CLIENTS[drafter.name] if drafter.is_client else None
        self._cancel = Event()
        self.text = self._client.escape(request.text) if self._client else request.text
        """Exactly what the program gets."""

    @property
    def needs_consent(self) -> bool:
        return not has_agreed(self._project, self.drafter.command_line, bool(self.request.private))

    def agree(self) -> None:
        """Remember that the person has seen the text and its notes, and lets this program have such text."""
        self._curator.require_confirmed()
        record_agreement(self._project, self.drafter.command_line, bool(self.request.private))

    @property
    def notes(self) -> list[str]:
        """What the person must know besides the text."""
        size = f"about {counted(estimate_tokens(self.text), 'token')}"
        notes = [f"This text ({size}) goes to: {self.drafter.command_line}"]
        if self.request.profile:
            notes.append(f"It has the files that the profile {self.request.profile} loads at start.")
        if self._client:
            notes.append(f"{self._client.title} sends it to its model, under your own account.")
            notes += self._client.caveats
        else:
            notes.append("That program may send it on, to a model on another machine.")
        if self.request.masked:
            notes.append(f"Masked as {MASK}: {counted(self.request.masked, 'secret')}.")
        return notes

    def cancel(self) -> None:
        self._cancel.set()

    def run(self) -> Drafted:
        """Run the program, and return its answer with the wrapping removed."""
        self._curator.require_confirmed()
        if self.needs_consent:
            raise Refused(f"you have not agreed to send this to {self.drafter.name}")
        try:
            finished = self._run_program()
        except OSError as error:
            raise DraftFailed(f"cannot run {self.drafter.command[0]}: {error.strerror}") from None
        self._require_exit(finished)
        return Drafted(read_answer(self.request, self._text_of(finished)), self.drafter.name)

    def _run_program(self) -> Finished:
        command = list(self.drafter.command)
        # If the program calls memtui, it is an agent, and so cannot approve its own draft.
        variables = without_session(os.environ) | {"MEMTUI_AGENT": self.drafter.name}
        files = {}
        if self._client:
            command += self._client.arguments
            command += self._client.servers_off(self._machine.environment, self._machine.files)
            variables |= self._client.variables
            files = {path: json.dumps(settings) for path, settings in self._client.settings.items()}
        stdin = self.text.encode(errors="replace")
        return run_once(command, stdin, variables, files, self.drafter.seconds, self._cancel)

    def _require_exit(self, finished: Finished) -> None:
        name = self.drafter.name
        if finished.ending is Ending.CANCELLED:
            raise DraftFailed(f"the request was cancelled, and {name} was stopped")
        if finished.ending is Ending.TIMED_OUT:
            raise DraftFailed(
                f"{name} timed out after {self.drafter.seconds:g} s, and was stopped; to wait longer, "
                f"set {TIMEOUT_VARIABLE}, or draft_timeout in your own settings"
            )
        if finished.ending is Ending.TOO_MUCH_OUTPUT:
            megabytes = MOST_BYTES // 1_000_000
            raise DraftFailed(f"the answer is too large: {name} printed over {megabytes} MB, and was stopped")

    def _text_of(self, finished: Finished) -> str:
        name = self.drafter.name
        output = Text.decode(finished.output).content
        reply = self._client.read_reply(output) if self._client else Reply(output)
        if finished.status or reply.error:
            said = reply.error or finished.errors.decode(errors="replace").strip() or output
            raise DraftFailed(_describe_failure(name, finished.status, said))
        if reply.text is None and output.strip():
            raise DraftFailed(f"the answer is malformed: {name} printed {_last_words(output)}")
        return reply.text or ""


def _describe_failure(name: str, status: int, said: str) -> str:
    words = _last_words(said)
    if _SIGN_IN.search(words):
        return f"{name} may not be signed in; run it yourself, sign in, and try again. It said {words}"
    failed = f"{name} failed with status {status}" if status else f"{name} failed"
    return f"{failed}. It said {words}"


def _last_words(output: str) -> str:
    """Quote the end of a program's output, where its error usually is."""
    words = one_line(masked_text(without_controls(output[-20 * _LONGEST_ERROR :])))
    if len(words) > _LONGEST_ERROR:
        words = "…" + words[-_LONGEST_ERROR:]
    return f'"{words}"' if words else "nothing"
