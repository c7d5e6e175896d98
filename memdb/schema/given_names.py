"""The SQL dictionary of given names: English nicknames from the package `nicknames`, and model-written lists."""

import json
from collections import defaultdict
from functools import cache
from itertools import combinations

# Each group is one person.
_GROUPS = """
    александр саша саня шура сашка; александра саша саня шура; алексей леша леха алеша; анатолий толя толик; андрей
    андрюша; антон антоша; аркадий аркаша; артем тема artyom; борис боря; вадим вадик; валентин валя; валентина
    валя; валерий валера; валерия лера; василий вася; виктор витя; виталий виталик; владимир вова володя; владислав
    влад; вячеслав слава; геннадий гена; георгий гоша жора; григорий гриша; даниил даня данила; дмитрий дима митя
    димон; евгений женя; евгения женя; иван ваня; илья илюша; константин костя; лев лева; леонид леня; максим макс;
    михаил миша; николай коля; павел паша; петр петя pyotr; роман рома; семен сема semyon; сергей сережа серега;
    станислав стас; степан степа; тимофей тима; федор федя fyodor; эдуард эдик; юрий юра; яков яша; ярослав ярик;
    алена alyona; анастасия настя; анна аня анюта; антонина тоня; варвара варя; вероника ника; виктория вика; галина
    галя; дарья даша; екатерина катя катюша катерина; елена лена; елизавета лиза; зинаида зина; ирина ира; ксения
    ксюша; лариса лара; лидия лида; любовь люба; людмила люда люся мила; маргарита рита; мария маша маруся; надежда
    надя; наталья наташа наталия; ольга оля; полина поля; светлана света; софья соня софия; тамара тома; татьяна
    таня; юлия юля; katherine catherine katharine kathryn; michael micheal; mohamed mohammed muhammad; philip
    phillip; sarah sara; stephen steven; jeffrey geoffrey; anna anne; margaret maggie
"""
_OTHER_NAMES = """
    ahmed aisha akira alejandro ali amir amit ananya anders andreas anika anton arjun astrid ava ayesha bjorn boris
    bruno carlos carmen chen chiara colin craig dana darren diego dmitri dmitry dylan elif emre erik ethan farah
    fatima fernando francesca francesco freya giulia greta gustavo hana hanna hans hassan henrik hiroshi hugo
    ibrahim igor imre ines ingrid irina isla javier jason jorge jose juan julio kai karen karim karl keith kofi kyle
    lars layla leila liam logan lorena luca luis magnus malik marco marek maria marina mario marta mateo matteo maya
    mehmet mei mia mikhail mohamed mohammed muhammad nadia natalia neha nikita nikolai nils nina noor oleg olga omar
    oscar owen pablo paolo paulo pavel pedro petra pierre piotr priya rahul raj ravi rohan rosa ruth sanjay sasha
    sean sergei sergey sergio sofia stefan sven svetlana tanya tariq tatiana tomas travis trevor tyler vera viktor
    vladimir wei yasmin yuki yuri yusuf zara zoe айгуль алина алиса алла альберт амир ангелина арина арсений артур
    богдан вера глеб дамир дана денис диана джон ева егор жанна захар зоя игорь инна карина кира кирилл кристина
    лилия майя марат марина марк матвей никита нина оксана олег олеся раиса регина ринат роберт роза руслан рустам
    тарас тимур ульяна филипп эльвира эмма яна
"""
# The package serves genealogists, for whom Anna may be a Hannah and Bill a Robert. Today those are other people.
_NEVER_SHORT = """
    ada agnes alan alice amelia amy andrea angela anna anne bella carl carla caroline christine clara cora daniel
    diana dora edith elaine eleanor elena ella ellen emily emma eric eva george helen helena henry ian irene isabel
    ivan james jane jean joan joanna john joseph julia laura leah leon lillian linda louis louise lucy margaret
    maria marie marion martha mary michael nancy nina nora olivia paul rita robert rosa rupert sarah sophia stella
    susan
"""
_NOT_THE_SAME = {("robert", "bill"), ("robert", "billy"), ("bill", "fred"), ("william", "bell"), ("william", "bela")}


@cache
def definition() -> str:
    """For a given name, the function returns the others that its bearer goes by. For any other word, null."""
    entries = {name: " ".join(sorted(others)) for name, others in _other_names().items() if name.isalpha()}
    # How the cases of Russian names start, so that memdb._given_names can pass over other words at once.
    for name in [name for name in entries if not name.isascii()] + ["льв"]:
        starts = [name[:3]] if len(name) > 3 else [name, *(name[:2] + letter for letter in "аеиоуыю")]
        entries.update({f"{start}-": "" for start in starts})
    lines = json.dumps(entries, ensure_ascii=False, sort_keys=True, indent=0, separators=(",", ":"))
    return (
        "-- English nicknames are from the Python package nicknames, under the Apache License 2.0.\n"
        "create or replace function memdb._other_names(name text) returns text\n"
        f"language plpgsql immutable as $$\nbegin\n    return '{lines}'::jsonb ->> name;\nend\n$$;\n"
    )


def _other_names() -> dict[str, set[str]]:
    from nicknames import NickNamer

    others: dict[str, set[str]] = defaultdict(set, {name: set() for name in _OTHER_NAMES.split()})
    pairs = [pair for group in _GROUPS.split(";") for pair in combinations(group.split(), 2)]
    never_short = set(_NEVER_SHORT.split())
    for name, nicknames in NickNamer().nickname_lookup.items():
        for known in (name, *nicknames):
            others.setdefault(known, set())
        short = [
            nickname
            for nickname in nicknames - never_short
            if nickname.isalpha()
            and (name, nickname) not in _NOT_THE_SAME
            and (len(nickname) <= len(name) or nickname[:2] == name[:2])
        ]
        pairs += [(name, nickname) for nickname in short if name.isalpha()]
        pairs += [
            (one, other) for one, other in combinations(short, 2) if one.startswith(other) or other.startswith(one)
        ]
    for one, other in pairs:
        others[one].add(other)
        others[other].add(one)
    return others
