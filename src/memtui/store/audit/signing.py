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


def sign(digest: str, public_keys: tuple[str, ...], git_signing_key: str) -> str:
    """Sign with the private half of one of `public_keys`, and return the signature on one line."""
    try:
        with TemporaryDirectory(prefix="memtui-") as folder:
            for key_file in _key_files(public_keys, git_signing_key, folder):
                lines = _ssh_keygen("sign", "-f", key_file, data=digest).stdout.decode().splitlines()
                signature = "".join(lines[1:-1])  # without the BEGIN and END lines
                if is_signed(digest, signature, public_keys):
                    return signature
    except OSError as error:
        raise Refused(
            f"cannot sign ({error.strerror}); install OpenSSH 8.2 or later. Nothing was changed"
        ) from None
    raise Refused(
        "your key in the config's signers was not found, or not unlocked; "
        "put it in ~/.ssh or in your SSH agent, or name it in MEMTUI_SIGNING_KEY. Nothing was changed"
    )


@lru_cache(maxsize=4096)
def is_signed(digest: str, signature: str, public_keys: tuple[str, ...]) -> bool:
    """Tell whether one of the keys made the signature. Without `ssh-keygen` it is false, to be safe."""
    if not signature or not public_keys:
        return False
    with TemporaryDirectory(prefix="memtui-") as folder, suppress(OSError, ValueError):
        signers_file = Path(folder, "allowed")
        signers_file.write_text("".join(f"signer {_without_comment(key)}\n" for key in public_keys))
        signature_file = Path(folder, "signature")
        wrapped = textwrap.fill(signature, 70)
        signature_file.write_text(f"-----BEGIN SSH SIGNATURE-----\n{wrapped}\n-----END SSH SIGNATURE-----\n")
        result = _ssh_keygen("verify", "-f", signers_file, "-I", "signer", "-s", signature_file, data=digest)
        return result.returncode == 0
    return False


def _key_files(public_keys: Sequence[str], git_signing_key: str, temporary_folder: str) -> Iterator[Path]:
    """Yield the key files to try, the most likely first."""
    chosen = os.environ.get("MEMTUI_SIGNING_KEY") or git_signing_key
    chosen_file = Path(os.path.expanduser(chosen))
    if chosen and chosen_file.is_file():
        yield chosen_file
    wanted = [_without_comment(key) for key in public_keys]
    for public_file in sorted(Path(os.path.expanduser("~"), ".ssh").glob("*.pub")):
        private_file = public_file.with_suffix("")
        if _without_comment(public_file.read_text(errors="replace")) in wanted and private_file.is_file():
            yield private_file
    # Given a public key, ssh-keygen asks the SSH agent to sign.
    for number, key in enumerate(wanted):
        public_file = Path(temporary_folder, f"{number}.pub")
        public_file.write_text(key + "\n")
        yield public_file


def _without_comment(public_key: str) -> str:
    return " ".join(public_key.split()[:2])


def _ssh_keygen(*arguments: str | Path, data: str) -> "subprocess.CompletedProcess[bytes]":
    command = ["ssh-keygen", "-Y", *map(str, arguments), "-n", _NAMESPACE]
    return subprocess.run(command, input=data.encode(), capture_output=True, check=False)
