"""The one place where users' files are read and written.

Within `guarded_run`, every file that is read is remembered, and none of them can be written over.
A file is known by its device and inode, so no spelling or link gets round that.
"""

import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from verify.errors import InputError, LimitError
from verify.wording import Message

MAX_FILE_BYTES = 64 * 2**20

_Identity = tuple[int, int]
_REASONS = {
    errno.ENOENT: "files.no such file",
    errno.EISDIR: "files.is a folder",
    errno.ENOTDIR: "files.is no folder",
    errno.EEXIST: "files.is no folder",
    errno.EACCES: "files.no permission",
    errno.EPERM: "files.no permission",
    errno.EROFS: "files.no permission",
    errno.ENOSPC: "files.disk full",
    errno.ENAMETOOLONG: "files.long name",
    errno.ELOOP: "files.circle of links",
}


@dataclass
class _Run:
    inputs: set[_Identity | None] = field(default_factory=set)
    piped: bytes = b""
    """What came through a pipe. A file that holds just this is most likely where it came from."""
    outputs: list[Path] = field(default_factory=list)

    def check(self, *paths: Path) -> None:
        for path in (*self.outputs, *paths):
            file = _real(path)
            if (identity := _identity(file)) and (identity in self.inputs or self._was_piped(file)):
                raise InputError(Message("files.is input", file=path))

    def _was_piped(self, path: Path) -> bool:
        return 0 < len(self.piped) == path.stat().st_size and path.read_bytes() == self.piped


_RUN: ContextVar[_Run] = ContextVar("run")


def _run() -> _Run:
    return _RUN.get(None) or _Run()


def _identity(file: str | os.PathLike[str] | int) -> _Identity | None:
    """None for what holds nothing to lose: a device, a pipe, a file that is not there."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def guarded_run() -> Iterator[None]:
    token = _RUN.set(_Run())
    try:
        yield
    finally:
        _RUN.reset(token)


def declare_input(path: str | os.PathLike[str]) -> None:
    """Guard a file that the run uses without `read_bytes`, such as a program that it starts."""
    _run().inputs.add(_identity(path))


def declare_output(path: Path) -> None:
    """Say that the run will write this file, so that a clash stops it before its first write."""
    _check_distinct([*_run().outputs, path])
    _run().outputs.append(path)


def check_outputs() -> None:
    """Stop now, before long work, if a declared output has been read."""
    _run().check()


def _check_distinct(paths: list[Path]) -> None:
    seen: dict[object, Path] = {}
    for path in filter(lambda path: not _is_stream(path), paths):
        key = _identity(_real(path)) or _real(path)
        if key in seen:
            raise InputError(Message("files.two outputs", first=seen[key], second=path))
        seen[key] = path


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def shown_name(path: str | os.PathLike[str]) -> Message | str:
    return Message("files.standard input") if os.fspath(path) == "-" else os.fspath(path)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's content, or standard input's for `-`."""
    try:
        if os.fspath(path) == "-":
            with suppress(OSError):  # a stand-in for the stream has no descriptor
                _run().inputs.add(_identity(sys.stdin.fileno()))
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            declare_input(path)
            with open(path, "rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(
            Message("files.unreadable", file=shown_name(path), reason=reason_of(error))
        ) from None
    if len(content) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES >> 20
        raise LimitError(Message("files.too large", file=shown_name(path), limit=limit))
    if os.fspath(path) == "-" or not _identity(path):
        _run().piped = content
    return content


def former_content(path: Path) -> bytes | None:
    """What a file holds that may be replaced. Looking does not make it an input."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read(MAX_FILE_BYTES)


def reason_of(error: OSError) -> Message | str:
    key = _REASONS.get(error.errno or 0)
    return Message(key) if key else error.strerror or str(error)


def named_file(name: str, folder: Path) -> Path:
    """The file that a document in `folder` names. A report may print what that file holds.

    So it must lie under that folder or the working folder, links resolved, and not be hidden
    there, as `.env` and `.git/config` are.
    """
    if "\0" in name:
        raise InputError(Message("files.not found", file=name))
    path = folder / name
    real, homes = _real(path), (_real(folder), _real(Path.cwd()))
    ways = [real.relative_to(home).parts for home in homes if real.is_relative_to(home)]
    if not ways:
        raise InputError(Message("files.outside", name=name))
    if all(any(part.startswith(".") for part in way) for way in ways):
        raise InputError(Message("files.hidden", name=name))
    if not os.path.isfile(real):
        raise InputError(Message("files.not found", file=str(path)))
    return real if str(path) == "-" else path


def write_files(contents: Mapping[Path, bytes], *, source: Path | None = None) -> None:
    """Write each file whole or not at all, and none if any is an input or read-only.

    `source` is an input that was read outside a guarded run, as in a call from Python.
    """
    _check_distinct(list(contents))
    run = _run()
    if source:
        run.inputs.add(_identity(source))
    run.check(*contents)
    for path in contents:
        _check_writable(path)
    _write(contents)


def rewrite_file(path: Path, content: bytes, *, within: Path) -> None:
    """Correct a file that was read, in place. `within` is the folder being checked."""
    if not _real(path).is_relative_to(_real(within)):
        raise InputError(Message("files.link leads out", file=path, folder=within))
    if not path.is_file():
        raise InputError(Message("files.not a file", file=path))
    _check_writable(path)
    _run().check()
    _write({path: content})


def _check_writable(path: Path) -> None:
    # The mode is asked too, since the superuser has access to everything.
    file = _real(path)
    if file.is_file() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise InputError(Message("files.read only", file=path))


def _write(contents: Mapping[Path, bytes]) -> None:
    """All are drafted before the first takes its place, so a full disk changes none."""
    with ExitStack() as drafts:
        try:
            steps = {}
            for path, content in contents.items():
                steps[path] = _prepared(path, content, drafts)
            for path in steps:
                steps[path]()
        except OSError as error:
            said = Message("files.unwritable", file=path, reason=reason_of(error))
            raise InputError(said) from None


def _prepared(path: Path, content: bytes, drafts: ExitStack) -> Callable[[], object]:
    """The last step of writing: as a rule, to rename a draft with the old owner and mode."""
    if _is_stream(path):
        return lambda: path.write_bytes(content)
    file = _real(path)
    old = file.stat() if file.exists() else None
    if old and old.st_nlink > 1:
        return partial(_overwrite, file, content)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=file.parent, prefix=".verify-")
        draft = Path(drafts.enter_context(scratch)) / file.name
        draft.write_bytes(content)
        if old:
            if (old.st_uid, old.st_gid) != ((new := draft.stat()).st_uid, new.st_gid):
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(file, draft)
            os.utime(draft)
    except PermissionError:  # the folder is closed to us, or the file is another's
        if not old:
            raise
        return partial(_overwrite, file, content)
    return partial(os.replace, draft, file)


def _overwrite(path: Path, content: bytes) -> None:
    """Write into the file itself, which its other names share. A failure restores what it held."""
    with open(path, "r+b", buffering=0) as file:
        old = file.read()

        def put(data: bytes) -> None:
            file.seek(0)
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            file.truncate()

        try:
            put(content)
        except BaseException:
            put(old)
            raise
