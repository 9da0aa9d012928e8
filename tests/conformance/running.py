"""Run a client once, with no network but loopback and none of the caller's environment."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from conformance.clients import GEMINI, GEMINI_SETTINGS, Client
from conformance.errors import CannotRun
from conformance.installing import executable_of, folder_of
from conformance.trees import Site


def run_client(client: Client, site: Site, calls=(), arguments=()) -> list[str]:
    """Return all the text of each request that the model got. The model makes `calls`, one in each answer."""
    command = [str(executable_of(client)), *client.arguments, *arguments]
    requests, output = run_beside_model(command, client, site, calls)
    if len(requests) <= len(calls):
        raise CannotRun(f"{client.name} stopped after {len(requests)} requests. It said:\n{output}")
    return [text_of(request) for request in requests]


def text_of(request: dict) -> str:
    return "\n".join(_strings_in(request))


def run_beside_model(
    command: list[str], client: Client, site: Site, calls=(), draft=""
) -> tuple[list[dict], str]:
    """Run a command with the client's settings. Return the model's requests, and all that was printed."""
    if client is GEMINI:
        _add_gemini_settings(site)
    (site.top / "tmp").mkdir(exist_ok=True)
    job = {
        "command": command,
        "folder": str(site.start),
        "variables": _variables(client, site),
        "calls": calls,
        "draft": draft,
    }
    unshare = ["unshare", "--net"]
    if os.geteuid() != 0:
        unshare.append("--map-root-user")
    done = subprocess.run(
        [*unshare, sys.executable, "-m", "conformance.namespace"],
        cwd=Path(__file__).parents[1],
        input=json.dumps(job),
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.stderr.startswith("unshare:"):
        raise CannotRun(f"{done.stderr}Run this as root, or allow user namespaces on this machine.")
    return json.loads(done.stdout or "[]"), done.stderr


def _variables(client: Client, site: Site) -> dict[str, str]:
    node_folder = Path(shutil.which("node")).parent
    programs = [site.top / "bin", Path(sys.executable).parent, node_folder, "/usr/bin", "/bin"]
    return {
        **site.variables,
        **client.variables,
        "PATH": ":".join(map(str, programs)),
        "LANG": "C.UTF-8",
        "TMPDIR": str(site.top / "tmp"),
        # Copilot unpacks itself here, which is too slow to do for every run.
        "XDG_CACHE_HOME": str(folder_of(client) / "cache"),
    }


def _add_gemini_settings(site: Site) -> None:
    path = "~/.gemini/settings.json"
    file = site.locate(path)
    own = json.loads(file.read_bytes()) if file.exists() else {}
    site.write(path, json.dumps(own | GEMINI_SETTINGS))


def _strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(item)
    elif isinstance(value, dict):
        for item in value.values():
            yield from _strings_in(item)
