import re

import pytest


class Marked:
    """Reads `key=value` in any turn, and `key=` as an end. It remembers its lessons."""

    def __init__(self, name="marked"):
        self.name, self.lessons = name, []

    def extract(self, lesson):
        self.lessons.append(lesson)
        return [
            {"source": turn.id, "quote": found[0], "key": found[1], "text": f"The {found[1]} is {found[2]}"}
            | {"ends": not found[2]}
            for turn in lesson.turns
            for found in re.finditer(r"([\w/]+)=(\w*)", turn.text)
        ]


@pytest.fixture
def marked():
    return Marked()


@pytest.fixture
def teach(mem, marked):
    """Has the user say each text on its day, and learns."""

    def run(*texts_and_days, thread="t", **options):
        pairs = zip(texts_and_days[::2], texts_and_days[1::2], strict=True)
        messages = [{"role": "user", "content": text, "at": day} for text, day in pairs]
        return mem.learn(messages, thread=thread, **{"extractor": marked} | options)

    return run
