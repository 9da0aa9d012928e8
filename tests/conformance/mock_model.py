"""A model that records each request, makes the given tool calls one by one, and then says its text.

It speaks the streaming form of four APIs. A call is a dict with the tool's `name` and its `input`.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from conformance.clients import PORT, PROMPT


def _anthropic_events(call, call_id, text):
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
        stop_reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": text}
        stop_reason = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "mock"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses_events(call, call_id, text):
    """Codex has one tool, whose input is JavaScript that calls the others."""
    if call:
        item = {"type": "custom_tool_call", "call_id": call_id, **call}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def _completions_events(call, call_id, text):
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        tool_call = {"index": 0, "id": call_id, "type": "function", "function": function}
        delta = {"role": "assistant", "content": "", "tool_calls": [tool_call]}
        finish_reason = "tool_calls"
    else:
        delta = {"role": "assistant", "content": text}
        finish_reason = "stop"
    choices = [{"index": 0, "delta": delta, "finish_reason": finish_reason}]
    return [
        {"id": call_id, "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": choices}
    ]


def _gemini_events(call, call_id, text):
    part = {"text": text}
    if call:
        part = {"functionCall": {"id": call_id, "name": call["name"], "args": call["input"]}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_EVENTS_BY_ENDPOINT = {
    "messages": _anthropic_events,
    "responses": _responses_events,
    "completions": _completions_events,
    "gemini-2.5-pro:streamGenerateContent": _gemini_events,
}


def _is_side_job(endpoint, request):
    """Tell whether a request is not the agent's, but one that names the session or merges memories."""
    if endpoint == "responses":  # Codex lists its tools elsewhere, and its side jobs have them too
        return PROMPT not in json.dumps(request)
    return not request.get("tools")


class MockModel(ThreadingHTTPServer):
    def __init__(self, calls, draft=""):
        """With a `draft` it gives that answer, and records even the requests that have no tools."""
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.calls = list(calls)
        self.draft = draft
        self.requests = []

    def answer(self, endpoint, request):
        """Return the events that answer a request."""
        call = None
        if self.draft or not _is_side_job(endpoint, request):
            self.requests.append(request)
            if self.calls:
                call = self.calls.pop(0)
        return _EVENTS_BY_ENDPOINT[endpoint](call, f"call_{len(self.requests)}", self.draft or "done")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        endpoint = self.path.partition("?")[0].rpartition("/")[2]
        if endpoint not in _EVENTS_BY_ENDPOINT:
            self.send_error(404)
            return
        request = json.loads(body)
        events = self.server.answer(endpoint, request)
        if endpoint == "completions" and not request.get("stream"):
            self._send_whole(events[0])
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            if "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        if endpoint == "completions":
            self.wfile.write(b"data: [DONE]\n\n")

    def _send_whole(self, chunk):
        [choice] = chunk["choices"]
        choice["message"] = choice.pop("delta")
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({**chunk, "object": "chat.completion"}).encode())

    def log_message(self, *_):
        pass
