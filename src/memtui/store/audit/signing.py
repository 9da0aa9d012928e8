"""Sign an audit entry's hash with the person's SSH key, and check such a signature, with `ssh-keygen -Y`."""

import os
import subprocess
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from memtui.errors import Refused

_NAMESPACE = "memtui"


def _keygen(*arguments: str | Path, data: str) -> "subprocess.CompletedProcess[bytes]":
    command = ["ssh-keygen", "-Y", *map(str, arguments), "-n", _NAMESPACE]
    return subprocess.run(command, input=data.encode(), capture_output=True, check=False)


def _bare(key: str) -> str:
    return " ".join(key.split()[:2])


@lru_cache(maxsize=4096)
def is_signed(digest: str, signature: str, keys: tuple[str, ...]) -> bool:
    """Without `ssh-keygen` nothing is, so a missing tool cannot let a forgery through."""
    if not signature or not keys:
        return False
    with TemporaryDirectory(prefix="memtui-") as folder, suppress(OSError, ValueError):
        allowed, armoured = Path(folder, "allowed"), Path(folder, "signature")
        allowed.write_text("".join(f"signer {_bare(key)}\n" for key in keys))
        armoured.write_text(
            "\n".join(
                [
                    "-----BEGIN SSH SIGNATURE-----",
                    *textwrap.wrap(signature, 70),
                    "-----END SSH SIGNATURE-----\n",
                ]
            )
        )
        return _keygen("verify", "-f", allowed, "-I", "signer", "-s", armoured, data=digest).returncode == 0
    return False


def _key_files(keys: Sequence[str], configured: str, folder: str) -> Iterator[Path]:
    """The one that is named; those in ~/.ssh that fit; and last the public keys, which an agent may hold."""
    if named := os.environ.get("MEMTUI_SIGNING_KEY") or configured:
        yield from filter(Path.is_file, [Path(os.path.expanduser(named))])
    for public in sorted(Path(os.path.expanduser("~"), ".ssh").glob("*.pub")):
        if _bare(public.read_text(errors="replace")) in map(_bare, keys) and public.with_suffix("").is_file():
            yield public.with_suffix("")
    for number, key in enumerate(keys):
        (path := Path(folder, f"{number}.pub")).write_text(_bare(key) + "\n")
        yield path


def sign(digest: str, keys: tuple[str, ...], configured: str) -> str:
    """On one line. `configured` is git's `user.signingkey`."""
    try:
        with TemporaryDirectory(prefix="memtui-") as folder:
            for path in _key_files(keys, configured, folder):
                lines = _keygen("sign", "-f", path, data=digest).stdout.decode().splitlines()
                if is_signed(digest, signature := "".join(lines[1:-1]), keys):
                    return signature
    except OSError as error:
        raise Refused(
            f"cannot sign ({error.strerror}); install OpenSSH 8.2 or later. Nothing was changed"
        ) from None
    mend = "put it in ~/.ssh or in your SSH agent, or name it in MEMTUI_SIGNING_KEY"
    raise Refused(
        f"your key in the config's signers was not found, or not unlocked; {mend}. Nothing was changed"
    )
