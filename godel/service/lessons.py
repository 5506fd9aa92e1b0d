"""Teaching, with a lesson's arguments held to what the router in force has inferred."""

from godel.corpus import lessons
from godel.corpus.labels import find_route
from godel.corpus.schemas import argument_counts
from godel.errors import BadInput
from godel.masking import Secrets
from godel.runtime.arguments.marks import Annotation
from godel.runtime.arguments.schemas.parameter import Parameter
from godel.runtime.arguments.schemas.validation import breach, declared_properties, properties_of
from godel.runtime.route import NO_ROUTE, Route
from godel.service.near_names import nearest_name
from godel.service.schemas import in_force
from godel.store import Store
from godel.store.tables.routes import all_routes

_LIKENESS_OF_A_SLIP = 0.8


def teach_checked(store: Store, text: str, label: str | None, annotation: Annotation | None, secrets: Secrets) -> int:
    """Inside the caller's transaction. Returns the route."""
    if annotation and (route := all_routes(store.db).get(find_route(store.db, label) or NO_ROUTE)):
        _check(store, route, annotation)
    return lessons.teach(store.db, text, label, annotation, secrets)


def _check(store: Store, route: Route, annotation: Annotation) -> None:
    """It may add an argument, a member, a fraction or a second value, since the next refit infers those."""
    properties, declared = properties_of(in_force(store, route)), declared_properties(route.schema)
    given, way_out = annotation.arguments or {}, f"declare it with `godel routes schema {route.name} FILE`"
    names = {*given, *(mark.name for mark in annotation.marks)}
    for name in sorted(names - properties.keys()):
        near = nearest_name(name, properties.keys() - names, _LIKENESS_OF_A_SLIP)
        if near and name not in argument_counts(store.db)[route.id]:
            raise BadInput(f"{route.name} takes no argument {name[:80]!r}; did you mean {near!r}? If not, {way_out}")
    # A mark's string may be a synonym that is yet to be read.
    of_marks = ((mark.name, mark.value) for mark in annotation.marks if not isinstance(mark.value, str))
    for name, value in (*given.items(), *of_marks):
        if name in properties and name not in declared and value is not None:
            types = {"number" if one == "integer" else one for one in Parameter(name, properties[name], {}).types}
            for one in value if isinstance(value, list) else [value]:
                if problem := breach({"type": sorted(types)}, name, one):
                    raise BadInput(f"that breaks the schema of {route.name}: {problem}; mend the value, or {way_out}")
