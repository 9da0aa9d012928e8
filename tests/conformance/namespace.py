"""The program that runs inside a new network namespace: it starts the mock model, and then one client.

It reads a job as JSON from standard input, and prints the model's requests as JSON.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

from conformance.mock_model import MockModel

_SECONDS_TO_FINISH = 180


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network namespace has more than loopback, so no client is run in it.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    job = json.load(sys.stdin)
    model = MockModel(job["calls"], job["draft"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    client = subprocess.Popen(
        job["command"],
        cwd=job["folder"],
        env=job["variables"],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        start_new_session=True,
    )
    try:
        client.wait(_SECONDS_TO_FINISH)
    except subprocess.TimeoutExpired:
        sys.exit(f"The client did not finish in {_SECONDS_TO_FINISH} seconds.")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(client.pid, signal.SIGKILL)  # and the servers that it started
    json.dump(model.requests, sys.stdout)


if __name__ == "__main__":
    main()
