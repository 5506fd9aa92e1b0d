"""Idle time from GNOME's compositor, over the session bus."""

from jeepney import DBusAddress, HeaderFields, MessageFlag, MessageType, Parser, message_bus, new_method_call
from jeepney.bus import get_bus
from jeepney.io.blocking import prep_socket

from godel.gate.readings import TIMEOUT_SECONDS, Idle

_MONITOR = DBusAddress(
    "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "org.gnome.Mutter.IdleMonitor"
)
_HELLO_SERIAL, _CALL_SERIAL = 1, 2


def read_mutter(bus: str) -> Idle | None:
    """GNOME's idle time, or None if no Mutter answers at this bus address."""
    call = new_method_call(_MONITOR, "GetIdletime")
    call.header.flags |= MessageFlag.no_auto_start
    parser = Parser()
    try:
        # A bare socket, because jeepney's connection waits for the answer to Hello with no timeout.
        with prep_socket(get_bus(bus), timeout=TIMEOUT_SECONDS) as connection:
            connection.settimeout(TIMEOUT_SECONDS)
            connection.sendall(message_bus.Hello().serialise(_HELLO_SERIAL) + call.serialise(_CALL_SERIAL))
            while data := connection.recv(4096):
                for reply in parser.feed(data):
                    if reply.header.fields.get(HeaderFields.reply_serial) == _CALL_SERIAL:
                        answered = reply.header.message_type is MessageType.method_return
                        return Idle(reply.body[0] / 1000, "GNOME") if answered else None
    except (OSError, RuntimeError, ValueError):  # the last two: a bad address, or a refused login
        return None
    return None
