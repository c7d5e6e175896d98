"""Families of models that were trained with a prefix before each text, but whose files do not say so."""

import re

FAMILY_PREFIXES = {
    r"(^|[/_-])e5-(small|base|large)(?!.*instruct)": ("query: ", "passage: "),
    r"bge-(small|base|large)-en": ("Represent this sentence for searching relevant passages: ", ""),
}


def family_prefixes(model: str) -> tuple[str, str]:
    """The prefixes of a query and of a document, going by the model's name."""
    matching = (prefixes for family, prefixes in FAMILY_PREFIXES.items() if re.search(family, model, re.IGNORECASE))
    return next(matching, ("", ""))
