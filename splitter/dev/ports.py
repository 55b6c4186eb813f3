"""Ports on loopback."""

import secrets
import socket

HOST = "127.0.0.1"

# Below the range that the kernel gives to outgoing connections, one of which could take a stopped server's port.
CANDIDATES = range(10_000, 32_768)


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def free_port() -> int:
    while not is_free(port := secrets.choice(CANDIDATES)):
        pass
    return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
