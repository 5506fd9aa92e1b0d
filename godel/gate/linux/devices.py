"""Which keyboards and pointers a person could be using."""

import re
from pathlib import Path

_EV_REP = 1 << 0x14  # keyboards repeat keys; power buttons and lid switches do not
_EMULATED = re.compile(r"virtual|virtio|qemu|vmware|xen ", re.IGNORECASE)


def physical_devices(root: Path) -> list[str]:
    try:
        listing = (root / "proc/bus/input/devices").read_text(errors="replace")
    except FileNotFoundError:  # a kernel built without input support
        return []
    names = []
    for device in listing.split("\n\n"):
        name = re.search(r'^N: Name="(.*)"', device, re.MULTILINE)
        events = re.search(r"^B: EV=(\w+)", device, re.MULTILINE)
        keyboard = events and int(events[1], 16) & _EV_REP
        pointer = re.search(r"^H: .*\bmouse\d", device, re.MULTILINE)
        if name and (keyboard or pointer) and not _EMULATED.search(name[1]):
            names.append(name[1])
    # A virtual machine's PS/2 keyboard has the same name as a laptop's.
    return [] if names and _is_virtual_machine(root) else names


def _is_virtual_machine(root: Path) -> bool:
    with (root / "proc/cpuinfo").open() as lines:
        flags = next((line for line in lines if line.startswith("flags")), "")
    return "hypervisor" in flags.split()
