"""A made-up person's memory, with something for each view of the page."""

from datetime import UTC, datetime, timedelta

import memdb

NAME = "demo"

CHATS = {  # each with how many days ago it began, and turns that alternate between the user and the assistant
    "dinner-ideas": (
        1050,
        [
            "Any ideas for dinner? I live in Porto, so fish is easy. I'm allergic to sesame.",
            "Grilled sardines with peppers, then. No sesame in sight.",
            "Perfect. I work as a nurse, so it has to be quick.",
            "Twenty minutes, start to finish.",
        ],
    ),
    "new-flat": (
        560,
        [
            "Sorry, it's been a mad week. We moved to Lisbon. Where do I get curtains?",
            "Try the fabric shops in Baixa. Shall I ask one to call you?",
            "Yes please. My phone number is 555-0142.",
            "Done. They will call 555-0142 tomorrow.",
        ],
    ),
    "daydream": (300, ["If I lived in Tokyo, I would eat sushi every day", "Mind the sesame seeds on the rolls!"]),
    "settling-in": (
        120,
        [
            "Big news. We moved to Madrid. I have a cat named Miso.",
            "Congratulations! Has Miso settled in?",
            "Slowly. She hides behind the sofa.",
        ],
    ),
}
CARDS = [  # how many days ago, the key, the text
    (1000, "style/instruction", "Keep answers short, and use metric units"),
    (900, "user/car", "My car is a red Fiat Panda"),
    (430, "user/car", "My car is a blue Skoda Octavia"),
    (700, "user/gym", "I go to the climbing gym on Tuesdays"),
    (800, None, "My dentist is at the Ribeira clinic"),
    (90, None, "My dentist is now at the Retiro clinic"),
    (45, None, "The spare key is with the neighbour in flat 3B"),
]
HANDBOOK = """# The flat

## Heating

The boiler is behind the kitchen door. If its pressure falls under 1 bar, open the blue valve until it reads 1.5.

## Rubbish

Glass is collected on Mondays, and paper on Thursdays.
"""


def fill(memory: memdb.Scope) -> None:
    now = datetime.now(UTC)

    def ago(days: int) -> datetime:
        return now - timedelta(days)

    for thread, (days, turns) in CHATS.items():
        messages = [
            {"role": ("user", "assistant")[place % 2], "content": text, "at": ago(days) + timedelta(minutes=place)}
            for place, text in enumerate(turns)
        ]
        memory.learn(messages, thread=thread, extractor="local")
    memory.remember_many({"text": text, "key": key, "valid_from": ago(days)} for days, key, text in CARDS)
    mistake = memory.remember("My car is a silver Porsche", key="user/car", valid_from=ago(260))
    memory.retract(mistake.id, at=ago(190), reason="That was a rental")
    memory.forget("user/gym", at=ago(125), reason="The membership ended with the move")
    memory.documents.index_text("flat-handbook.md", HANDBOOK, valid_from=ago(110))
