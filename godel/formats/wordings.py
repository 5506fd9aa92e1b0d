"""Model-written: how people ask for what tools' definitions say in formal words. English only."""

_FRAMES = {
    "list": ("show me all the {}", "what {} are there", "which {} do we have", "are there any {}"),
    "get read fetch retrieve view": ("show me the {}", "what is the {}", "tell me about this {}", "what's in {} 42"),
    "search find query": ("find {} about this topic", "look for {} that mention it", "are there {} matching this"),
    "create": ("make a new {}", "open a {}", "I need a new {}", "start a {} called draft"),
    "add insert append": ("put a {}", "add my {}", "leave a {}"),
    "update edit modify set patch": ("change the {}", "edit my {}", "fix the {}", "set the {} to this"),
    "delete remove": ("remove my {}", "get rid of the {}", "discard that {}", "take the {} off"),
    "write manage": ("change the {}", "edit my {}", "add a {}", "remove the {}"),
    "run trigger execute": ("run the {}", "start my {}", "kick off the {}"),
    "send submit post": ("send my {}", "post the {}"),
    "request": ("ask for a {}", "I want a {}"),
}
FRAMES = {verb: frames for verbs, frames in _FRAMES.items() for verb in verbs.split()}
"""By the verb in a tool's name. The rest of the name fills the gap."""
ANY_VERB_FRAMES = ("can you {}", "{} for me", "I want to {}")

EVERYDAY_WORDS = {
    "pull request": ("PR",),
    "merge request": ("MR",),
    "repository": ("repo",),
    "organization": ("org", "company"),
    "directory": ("folder",),
    "database": ("db",),
    "configuration": ("config", "settings"),
    "environment": ("env",),
    "application": ("app",),
    "document": ("doc",),
    "issue": ("ticket", "bug"),
    "sub issue": ("subtask", "child issue"),
    "workflow": ("pipeline", "CI build"),
    "project": ("board",),
    "release": ("version",),
    "notification": ("inbox item",),
    "reaction": ("emoji", "thumbs up"),
    "comment": ("note",),
    "label": ("tag",),
    "title": ("name",),
    "body": ("description", "text"),
    "state": ("status",),
    "user": ("person",),
    "event": ("meeting", "appointment"),
    "email": ("mail",),
    "image": ("picture", "photo"),
    "task": ("todo",),
    "secret": ("password", "API key"),
    "advisory": ("vulnerability",),
    "log": ("output",),
    "pending": ("draft",),
}
