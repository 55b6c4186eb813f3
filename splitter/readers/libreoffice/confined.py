"""`python confined.py PARENT PROGRAM ARGUMENT...` becomes the program, with no network and few files to read.

LibreOffice follows some of a document's links whatever its settings say, so the kernel has to stop it. None of this
needs root. It is a script because code between fork and exec is not safe in a process that has threads.
"""

import ctypes
import os
import signal
import struct
import sys

REFUSED = 125  # the exit status if the program could not be confined or started

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SOCKET_CALLS = {"x86_64": 41, "aarch64": 198}
_LANDLOCK_CREATE, _LANDLOCK_ADD, _LANDLOCK_RESTRICT = 444, 445, 446
_ASK_VERSION, _READ_FILE = 1, 1 << 2
# Besides the working folder and the program's own: libraries, fonts and settings.
_READABLE = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/fontconfig /usr/share/libreoffice "
    "/usr/share/liblangtag /usr/share/zoneinfo /usr/local/share/fonts /var/lib/libreoffice /var/cache/fontconfig "
    "/var/spool/libreoffice /etc/fonts /etc/libreoffice /etc/ld.so.cache /etc/passwd /etc/nsswitch.conf "
    "/dev/null /dev/urandom /sys/devices/system/cpu"
)

_libc = ctypes.CDLL(None, use_errno=True)


def main(parent: str, program: str, *arguments: str) -> None:
    _call(_libc.prctl, _PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != int(parent):
        return
    _call(_libc.prctl, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _deny_network()
    if has_landlock():
        _deny_files([".", program.rsplit("/", 2)[0], *_READABLE.split()])
    os.execv(program, [program, *arguments])


def _deny_network() -> None:
    """A seccomp filter. LibreOffice needs a Unix socket, to look for another copy of itself."""
    if (machine := os.uname().machine) not in _SOCKET_CALLS:
        raise OSError(f"there is no network filter for {machine}")
    load, skip_unless_equal, answer = 0x20, 0x15, 0x06
    steps = [
        (load, 0, 0, 0),  # the call's number
        (skip_unless_equal, 0, 3, _SOCKET_CALLS[machine]),
        (load, 0, 0, 16),  # its first argument
        (skip_unless_equal, 1, 0, 1),  # AF_UNIX
        (answer, 0, 0, 0x0005000D),  # fail with EACCES
        (answer, 0, 0, 0x7FFF0000),  # allow
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    _call(_libc.prctl, _PR_SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)))


def has_landlock() -> bool:
    return bool(_libc.syscall(_LANDLOCK_CREATE, None, ctypes.c_long(0), _ASK_VERSION) > 0)


def _deny_files(readable: list[str]) -> None:
    rules = _call(_libc.syscall, _LANDLOCK_CREATE, struct.pack("Q", _READ_FILE), 8, 0)
    for path in filter(os.path.exists, readable):
        _call(_libc.syscall, _LANDLOCK_ADD, rules, 1, struct.pack("=Qi", _READ_FILE, os.open(path, os.O_PATH)), 0)
    _call(_libc.syscall, _LANDLOCK_RESTRICT, rules, 0)


def _call(function: "ctypes._NamedFuncPointer", *arguments: int | bytes) -> int:
    result: int = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(REFUSED)
