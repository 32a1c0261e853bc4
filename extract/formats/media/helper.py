"""Runs MediaInfo in a process of its own, for callers that no worker protects.

The library trusts sizes and counts in hundreds of places, so no check of a file can rule out a
crash or a loop of minutes. A helper is started at the first video and then serves every other.
It is a new interpreter and not a fork, which would keep the caller's memory and locks.
"""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` and `socket` import enum
import _socket
import atexit
import marshal
import mmap
import os
import sys

from extract import limits
from extract.model.errors import ParseError
from extract.model.keyword import Keyword
from extract.model.mapped import MappedFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from extract.model.mapped import Data

# The processor time that the library gets for one file.
_LEAST_SECONDS, _SECONDS_A_BYTE = 3, 0.5 / limits.MB
_LENGTH_BYTES, _DESCRIPTOR_BYTES = 8, 4
_NO_SIGPIPE = getattr(_socket, "MSG_NOSIGNAL", 0)
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as helper; helper.serve()"
# Threads take one each, so none waits for another.
_idle: list[_Helper] = []


class _Helper:
    def __init__(self) -> None:
        self.channel, far_end = _socket.socketpair()
        self.channel.setblocking(True)
        package_folder = os.path.abspath(os.path.join(os.path.dirname(__file__), "../../.."))
        folders = [os.path.abspath(folder) for folder in sys.path if folder]
        try:
            self.pid = os.posix_spawn(
                sys.executable,
                [sys.executable, "-P", "-S", "-c", _PROGRAM, *folders, package_folder],
                os.environ,
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, far_end.fileno(), 0),
                    *((os.POSIX_SPAWN_OPEN, out, os.devnull, os.O_WRONLY, 0) for out in (1, 2)),
                ],
                setpgroup=0,  # Ctrl-C is for the caller to act on
                setsigmask=(),
                setsigdef=[signal.SIGPROF],
            )
        finally:
            far_end.close()

    def has_ended(self) -> bool:
        try:
            return os.waitpid(self.pid, os.WNOHANG)[0] != 0
        except ChildProcessError:  # the caller ignores SIGCHLD, or waits for all its children
            return True

    def stop(self) -> int | None:
        """End the process, and return the signal that it died of, if that is known."""
        self.channel.close()
        try:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            if not ended:
                os.kill(self.pid, signal.SIGKILL)
                status = os.waitpid(self.pid, 0)[1]
        except (ChildProcessError, ProcessLookupError):
            return None
        return os.WTERMSIG(status)


def can_start() -> bool:
    """In a program that embeds Python, `sys.executable` is that program, or nothing."""
    is_python = os.path.basename(sys.executable or "").lower().startswith("python")
    return is_python and hasattr(os, "posix_spawn")


def keywords_from_helper(data: Data | bytes, parser: str, blanked: Sequence[int]) -> list[Keyword]:
    """Return what `analysed_keywords` does, or raise ParseError if the library fails."""
    descriptor = os.open(data.location, os.O_RDONLY) if isinstance(data, MappedFile) else None
    request = (data[:] if descriptor is None else None, parser, list(blanked))
    helper = None
    try:
        helper = _take_helper()
        _send(helper.channel, request, descriptor)
        reply = _receive(helper.channel)[0]
    except BaseException as error:
        death = helper.stop() if helper else None
        if not isinstance(error, EOFError | ConnectionError):
            raise
        failure = "does not get through" if death == signal.SIGPROF else "fails on"
        raise ParseError(f"the streams are damaged: MediaInfo {failure} them") from error
    finally:
        if descriptor is not None:
            os.close(descriptor)
    _idle.append(helper)
    if isinstance(reply, str):
        raise ParseError(reply)
    return [Keyword(*fact) for fact in reply]


def _take_helper() -> _Helper:
    while True:
        try:
            helper = _idle.pop()
        except IndexError:
            return _Helper()
        if not helper.has_ended():
            return helper
        helper.channel.close()


def _let_go() -> None:
    """A helper ends when the last copy of its channel is closed."""
    while _idle:
        _idle.pop().channel.close()


def serve() -> None:
    """Answer the requests that arrive on standard input, until the caller has gone."""
    import resource

    from extract.formats.media.video import analysed_keywords

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > limits.WORKER_BYTES:
        resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, hard))
    channel = _socket.socket(fileno=0)
    channel.setblocking(True)
    while True:
        try:
            (data, parser, blanked), descriptor = _receive(channel)
        except EOFError:
            return
        if descriptor is not None:
            data = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
            os.close(descriptor)
        seconds = min(_LEAST_SECONDS + len(data) * _SECONDS_A_BYTE, limits.TIMEOUT_SECONDS)
        # SIGPROF has no handler, so it ends even a process that is stuck in C.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        reply: object
        try:
            reply = [(k.type, k.value) for k in analysed_keywords(data, parser, blanked)]
        except ParseError as error:
            reply = str(error)
        del data
        _send(channel, reply)


def _send(channel: _socket.socket, message: Any, descriptor: int | None = None) -> None:
    content = marshal.dumps(message)
    content = len(content).to_bytes(_LENGTH_BYTES) + content
    attached = []
    if descriptor is not None:
        number = descriptor.to_bytes(_DESCRIPTOR_BYTES, sys.byteorder)
        attached.append((_socket.SOL_SOCKET, _socket.SCM_RIGHTS, number))
    sent = channel.sendmsg([content], attached, _NO_SIGPIPE)
    if sent < len(content):
        channel.sendall(content[sent:], _NO_SIGPIPE)


def _receive(channel: _socket.socket) -> tuple[Any, int | None]:
    """Return a message, and the descriptor that came with it."""
    start, attached, _, _ = channel.recvmsg(_LENGTH_BYTES, _socket.CMSG_SPACE(_DESCRIPTOR_BYTES))
    length = int.from_bytes(start + _read(channel, _LENGTH_BYTES - len(start)))
    descriptor = int.from_bytes(attached[0][2], sys.byteorder) if attached else None
    return marshal.loads(_read(channel, length)), descriptor


def _read(channel: _socket.socket, size: int) -> bytearray:
    content = bytearray()
    while len(content) < size:
        if not (piece := channel.recv(min(size - len(content), limits.MB))):
            raise EOFError
        content += piece
    return content


atexit.register(_let_go)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go)
