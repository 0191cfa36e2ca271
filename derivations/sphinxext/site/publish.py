"""Move a built site into the user's folder without harming any file that an earlier build did not make."""

import json
from hashlib import sha256
from pathlib import Path
from shutil import copyfile

from derivations.errors import DerivationsError

MANIFEST = ".derivations-site.json"


def own_files(out: Path) -> set[Path]:
    """The files that an earlier build left in `out` and that nobody has changed since."""
    manifest = out / MANIFEST
    if not manifest.exists() and not manifest.is_symlink():
        return set()
    try:
        listed = {out / name: digest for name, digest in json.loads(manifest.read_bytes())["files"].items()}
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise _refusal(manifest) from error
    return {manifest} | {path for path, digest in listed.items() if _holds(path, digest, out)}


def publish(built: Path, out: Path) -> None:
    """Nothing is written unless everything can be."""
    files = sorted(path for path in built.rglob("*") if path.is_file())
    digests = {path.relative_to(built).as_posix(): _digest(path) for path in files}
    ours = own_files(out)
    unchanged = {name for name, digest in digests.items() if _holds(out / name, digest, out)}
    for name in [MANIFEST, *digests]:
        if name not in unchanged:
            require_free(out / name, out, ours)
    for stale in ours - {out / name for name in [MANIFEST, *digests]}:
        stale.unlink()
    for name in digests.keys() - unchanged:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        copyfile(built / name, out / name)
    (out / MANIFEST).write_text(json.dumps({"files": digests}, indent=1), encoding="utf-8")


def require_free(path: Path, out: Path, ours: set[Path]) -> None:
    if not _is_plainly_inside(path, out) or (path.exists() and path not in ours):
        raise _refusal(path)
    for folder in path.parents:
        if folder.exists() and not folder.is_dir():
            raise _refusal(folder)


def _refusal(path: Path) -> DerivationsError:
    return DerivationsError(
        f"the site would overwrite {path}, which it did not make; move that away, or choose another folder"
    )


def _is_plainly_inside(path: Path, out: Path) -> bool:
    """No link and no `..` lies between the two."""
    return path.is_relative_to(out) and path.resolve() == out.resolve() / path.relative_to(out)


def _holds(path: Path, digest: str, out: Path) -> bool:
    return _is_plainly_inside(path, out) and path.is_file() and _digest(path) == digest


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
