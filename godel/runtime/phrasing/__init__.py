"""What a text's wording shows with no corpus and no model: word lists and patterns."""
