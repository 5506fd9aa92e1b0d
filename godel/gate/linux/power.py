"""Mains or battery, from /sys/class/power_supply."""

from pathlib import Path

from godel.gate.readings import Power, Unreadable

_BATTERIES = ("Battery", "UPS")


def read_power(root: Path) -> Power:
    kinds = _supplies(root)
    chargers = [supply for supply, kind in kinds.items() if kind not in _BATTERIES]
    online = {charger: _attribute(charger, "online") for charger in chargers}
    live = [charger for charger in chargers if online[charger] in ("1", "2")]  # 2: programmable USB
    adapters = [charger for charger in chargers if kinds[charger] == "Mains"]
    # Settled before any battery is asked, which is slow. One held at a charge limit may say anything.
    for adapter in adapters:
        if adapter in live:
            return Power(True, f"{adapter.name} is online")

    batteries = {
        supply.name: _attribute(supply, "status").lower() or "unknown"
        for supply, kind in kinds.items()
        if kind in _BATTERIES and _attribute(supply, "present") != "0"
    }
    if not batteries:
        return Power(True, "no battery")
    states = set(batteries.values())
    detail = ", ".join(f"{name} is {state}" for name, state in batteries.items())

    # A USB-C port can be online without powering the machine, so an adapter and a battery outvote it.
    if live and not (adapters and "discharging" in states):
        return Power(True, f"{live[0].name} is online")
    if "discharging" in states:
        return Power(False, detail)
    if "charging" in states:
        return Power(True, detail)
    if chargers and all(state == "0" for state in online.values()):
        return Power(False, "no charger is online")
    if states <= {"full", "not charging"}:
        return Power(True, detail)
    raise Unreadable(f"no charger reports, and the status of {detail}")


def _supplies(root: Path) -> dict[Path, str]:
    """The machine's own supplies, with their types. A mouse's battery has the scope Device."""
    if not (root / "sys/class").is_dir():
        raise Unreadable("/sys/class is missing", "mount /sys")
    folder = root / "sys/class/power_supply"
    if not folder.exists():  # a kernel built without battery support
        return {}
    supplies = [supply for supply in sorted(folder.iterdir()) if _attribute(supply, "scope") != "Device"]
    return {supply: (supply / "type").read_text().strip() for supply in supplies}


def _attribute(supply: Path, name: str) -> str:
    # These are optional, and a driver may list one and then refuse to read it.
    try:
        return (supply / name).read_text().strip()
    except OSError:
        return ""
