"""The examples that a variant was fitted on, as far as they still exist."""

import sqlite3

from godel.parts.decisions import Decisions
from godel.runtime.terms import Terms
from godel.store.tables.examples import Example, training_examples


def fitted_examples(db: sqlite3.Connection, fitted: Decisions, terms: Terms) -> list[Example]:
    """To undo a file that only brought arguments erases its claims, and earlier ones stand for the same labels."""
    examples = training_examples(db, fitted.example.tolist())
    if len(examples) == len(fitted.example):
        return examples
    lost, newest = fitted.labelled(terms) - {(e.text_id, e.route) for e in examples}, int(fitted.example.max())
    earlier = [e for e in training_examples(db) if (e.text_id, e.route) in lost and e.id < newest]
    return sorted([*examples, *earlier], key=lambda example: example.id)
