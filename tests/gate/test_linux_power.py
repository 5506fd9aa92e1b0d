import pytest

from godel.gate.linux.power import read_power
from godel.gate.readings import Unreadable

PLUGGED = {"type": "Mains", "online": "1"}
UNPLUGGED = {"type": "Mains", "online": "0"}
MOUSE = {"type": "Battery", "scope": "Device", "status": "Discharging", "online": "1"}


def battery(status, **more):
    return {"type": "Battery", "status": status, **more}


def usb(online, **more):
    return {"type": "USB", "online": online, **more}


ON_MAINS = {
    "no supplies": {},
    "desktop with a wireless mouse": {"hidpp_battery_0": MOUSE},
    "desktop with an unused USB-C port": {"ucsi": usb("0")},
    "empty battery bay": {"BAT0": battery("Unknown", present="0")},
    "charging": {"AC": PLUGGED, "BAT0": battery("Charging")},
    "held at a charge limit": {"AC": PLUGGED, "BAT0": battery("Not charging")},
    "draining to a charge limit": {"AC": PLUGGED, "BAT0": battery("Discharging")},
    "USB-C beside an unused adapter": {"AC": UNPLUGGED, "ucsi": usb("1"), "BAT0": battery("Not charging")},
    "programmable USB-C": {"tcpm": usb("2"), "BAT0": battery("Unknown")},
    "charging from an unlisted charger": {"AC": UNPLUGGED, "BAT0": battery("Charging")},
    "full with no charger listed": {"BAT0": battery("Full")},
}
ON_BATTERY = {
    "unplugged": {"AC": UNPLUGGED, "BAT0": battery("Discharging")},
    "battery named CMB0": {"ADP1": UNPLUGGED, "CMB0": battery("Discharging")},
    "just unplugged and still full": {"AC": UNPLUGGED, "BAT0": battery("Full")},
    "second battery in use": {"BAT0": battery("Not charging"), "BAT1": battery("Discharging")},
    "USB-C port that gives no power": {"AC": UNPLUGGED, "ucsi": usb("1"), "BAT0": battery("Discharging")},
    "a peripheral's charger": {"pen": usb("1", scope="Device"), "BAT0": battery("Discharging")},
    "UPS in a power cut": {"ups": {"type": "UPS", "status": "Discharging"}},
}


def install(root, supplies):
    for name, attributes in supplies.items():
        folder = root / "sys/class/power_supply" / name
        folder.mkdir(parents=True)
        for attribute, value in attributes.items():
            (folder / attribute).write_text(value + "\n")


@pytest.mark.parametrize("machine", ON_MAINS)
def test_is_on_mains(root, machine):
    install(root, ON_MAINS[machine])
    assert read_power(root).on_mains


@pytest.mark.parametrize("machine", ON_BATTERY)
def test_is_on_battery(root, machine):
    install(root, ON_BATTERY[machine])
    assert not read_power(root).on_mains


def test_a_battery_that_says_nothing_is_not_guessed_at(root):
    install(root, {"AC": {"type": "Mains"}, "BAT0": battery("Unknown")})
    with pytest.raises(Unreadable, match="BAT0 is unknown"):
        read_power(root)


def test_a_missing_sys_is_not_taken_for_no_battery(root):
    (root / "sys/class").rmdir()
    with pytest.raises(Unreadable, match="/sys"):
        read_power(root)
