"""Model-written values for the lists that only a running Home Assistant has, and for its wildcards."""

from collections.abc import Collection

_NAMES = {
    "light": ("desk lamp", "ceiling light", "porch light", "reading lamp", "night light", "chandelier"),
    "switch": ("coffee maker", "kettle", "space heater", "sprinkler", "printer"),
    "fan": ("ceiling fan", "desk fan", "extractor fan", "air purifier"),
    "media_player": ("tv", "speaker", "radio", "stereo", "soundbar"),
    "cover": ("garage door", "blinds", "curtains", "front gate", "skylight"),
    "valve": ("water valve", "gas valve", "garden tap"),
    "lock": ("front door", "back door", "side gate"),
    "climate": ("thermostat", "air conditioner", "heat pump"),
    "sensor": ("outdoor temperature", "humidity", "phone battery", "power usage"),
    "binary_sensor": ("motion sensor", "back window", "smoke detector"),
    "scene": ("movie night", "dinner party", "relax"),
    "script": ("bedtime", "morning routine", "leaving home"),
    "person": ("Alex", "Maria", "Sam"),
    "todo": ("chores", "groceries", "packing"),
    "vacuum": ("vacuum", "robot cleaner", "hoover"),
    "lawn_mower": ("mower", "lawn robot"),
    "weather": ("London", "Chicago", "Sydney"),
}
_USUAL_DOMAINS = ("light", "switch", "fan", "media_player")
_LISTS = {
    "area": ("kitchen", "living room", "bedroom", "office", "bathroom", "hallway", "garage", "basement", "garden"),
    "floor": ("first floor", "second floor", "ground floor", "upstairs", "downstairs"),
    "zone": ("home", "work", "school", "the gym"),
    "message": ("lunch is on the table", "we leave in five minutes", "the taxi is here", "it is time for bed"),
    "search_query": ("the Beatles", "some jazz", "Blue Planet", "my workout mix", "Yellow Submarine"),
    "shopping_list_item": ("milk", "bananas", "dish soap", "eggs"),
    "todo_list_item": ("water the plants", "call the dentist", "batteries", "pay rent"),
    "timer_name": ("pasta", "laundry", "tea", "oven"),
    "timer_command": ("turn off the lights", "close the blinds", "stop the music"),
}


def stand_ins(name: str, domains: Collection[str]) -> tuple[str, ...]:
    """Devices are named to suit `domains`. A list that is not known stands for itself."""
    if name == "name":
        known = [domain for domain in domains if domain in _NAMES] or _USUAL_DOMAINS
        return tuple(device for domain in known for device in _NAMES[domain])
    return _LISTS.get(name) or (name.replace("_", " "),)
