"""Steering a run with Open Sound Control."""

import logging
import socket
import textwrap
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from pythonosc.osc_packet import OscPacket

from cbmp import CbmpError, UsageError
from operators import Control
from stream.media.failures import explaining


@contextmanager
def osc(controls: Mapping[str, Control[Any]], port: int, host: str = "127.0.0.1") -> Iterator[None]:
    """Inside this, `/NAME/KEY VALUE` changes a setting of a control, and `/NAME "sketch"` loads named settings."""
    stopped = threading.Event()
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        with explaining(f"OSC on {host}:{port}", "choose another port"):
            listener.bind((host, port))
        listener.settimeout(0.1)
        thread = threading.Thread(target=_listen, args=[listener, controls, stopped], name="cbmp osc", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()


def _listen(listener: socket.socket, controls: Mapping[str, Control[Any]], stopped: threading.Event) -> None:
    reported: deque[str] = deque(maxlen=64)  # a slider sends its mistake sixty times a second
    while not stopped.is_set():
        messages = []
        with suppress(Exception):  # nothing came, or it was not OSC: the parser raises errors of many kinds
            messages = [timed.message for timed in OscPacket(listener.recv(65536)).messages]
        for message in messages:
            try:
                _steer(controls, message.address, message.params)
            except CbmpError as error:
                if (line := f"OSC {message.address[:80]!r}: {textwrap.shorten(str(error), 300)}") not in reported:
                    reported.append(line)
                    logging.getLogger("cbmp").warning("".join(filter(str.isprintable, line)))


def _steer(controls: Mapping[str, Control[Any]], address: str, values: Sequence[object]) -> None:
    name, *path = address.strip("/").split("/")
    if name not in controls:
        raise UsageError(f"nothing is steered by that name; start with /{' or /'.join(controls)}")
    if len(values) != 1:
        raise UsageError(f"has {len(values)} values; send one")
    control, (value,) = controls[name], values
    if path:
        # As text, 2.0 suits a whole number and 1.0 a switch, and a float32 is the number that its sender meant.
        control.change({".".join(path): f"{value:.7g}" if isinstance(value, float) else value})
    elif isinstance(value, str) and hasattr(control.value, "named"):
        control.on_next(control.value.named(value))
    else:
        raise UsageError(f"names no setting; write /{name}/SETTING")
