"""Telling whether two machines run the same neurolab."""

import hashlib
from functools import cache
from pathlib import Path

import neurolab


@cache
def code_identity() -> str:
    """Return the version with a hash of the source, since many commits share one version.

    The first answer is kept. A worker whose files are updated while it runs still has the old code
    in memory, so it must go on giving the old answer until it is restarted.
    """
    package, digest = Path(neurolab.__file__).parent, hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith("_bundled/"):  # only an installed package has this folder
            source = (package / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(name.encode() + hashlib.sha256(source).digest())
    return f"{neurolab.__version__} (code {digest.hexdigest()[:12]})"
