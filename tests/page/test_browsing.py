import pytest
from playwright.sync_api import expect

import memdb

MARKUP = '<img src=x onerror="document.title=1"><script>alert(1)</script><b>bold</b>'


def test_choosing_a_scope_shows_its_profile_with_constraints_first(page, site, mem):
    mem.remember("I like jazz")
    mem.remember("No sesame", key="user/allergy")
    page.goto(f"{site.origin}/#/scopes")
    page.get_by_role("searchbox").fill(mem.name)
    page.get_by_role("link", name=mem.name, exact=True).click()
    expect(page.locator(".rows .text")).to_have_text(["No sesame", "I like jazz"])


def test_cards_come_a_page_at_a_time(visit, mem):
    mem.remember_many({"text": f"Note {number}"} for number in range(120))
    main = visit("cards")
    for shown in (50, 100):
        expect(main.get_by_role("listitem")).to_have_count(shown)
        main.get_by_role("button", name="Show more").click()
    expect(main.locator(".text")).to_have_text([f"Note {number}" for number in reversed(range(120))])
    expect(main.get_by_role("button", name="Show more")).to_be_hidden()


def test_a_filter_is_in_the_link_and_the_back_button_undoes_it(visit, page, new_page, mem):
    mem.remember("Tea", tags=["drink"])
    mem.remember("Toast")
    main = visit("cards")
    main.get_by_label("Tag").fill("drink")
    expect(main.locator(".text")).to_have_text(["Tea"])
    other = new_page()
    other.goto(page.url)
    expect(other.locator(".text")).to_have_text(["Tea"])
    page.go_back()
    expect(main.locator(".text")).to_have_text(["Toast", "Tea"])
    expect(main.get_by_label("Tag")).to_have_value("")


def test_threads_and_documents_can_be_read(visit, mem):
    mem.add_messages("monday", [("user", "Hello"), ("assistant", "Good day")])
    mem.documents.index_text("boiler.md", "Open the blue valve.")
    main = visit("threads")
    main.get_by_role("link", name="monday").click()
    expect(main.locator(".turns .text")).to_have_text(["Hello", "Good day"])
    visit("documents").get_by_role("link", name="boiler.md").click()
    expect(main).to_contain_text("Open the blue valve.")


def test_passages_are_not_listed_as_facts(visit, mem):
    mem.remember("I drink tea", key="drink")
    mem.documents.index_text("long.md", "".join(f"# Part {number}\n\n{'Words. ' * 100}\n\n" for number in range(120)))
    expect(visit("facts").locator(".text")).to_have_text(["I drink tea"])


def test_one_date_moves_every_view(visit, page, mem):
    mem.remember("I live in Porto", key="home", valid_from="2019-03-01")
    mem.remember("I live in Lisbon", key="home", valid_from="2024-06-01")
    main = visit("profile")
    page.get_by_label("As of").fill("2020-01-01")
    for view in ("Profile", "Facts", "Cards"):
        page.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(main.get_by_role("heading", name=view)).to_be_visible()
        expect(main.locator(".text")).to_have_text(["I live in Porto"])
    main.get_by_role("link", name="home").click()
    expect(main.get_by_role("button", name="Correct")).to_be_disabled()
    page.get_by_role("button", name="Return to now").click()
    expect(main.get_by_role("heading", level=1)).to_have_text("I live in Lisbon")


def test_dates_are_in_the_readers_zone(visit, new_page, mem):
    mem.remember("Late news", valid_from="2024-03-01T20:00Z")
    tokyo = new_page(timezone_id="Asia/Tokyo")
    main = visit("cards", on=tokyo)
    expect(main.locator("time")).to_have_text("2 Mar 2024")
    tokyo.get_by_label("As of").fill("2024-03-01")
    expect(main).to_contain_text("No card held then")


def test_a_timeline_draws_each_span_and_quotes_its_turn(visit, mem):
    lesson = mem.lesson([{"role": "user", "content": "Hi! I live in Porto now", "at": "2020-01-01"}], thread="chat")
    fact = {"source": lesson.turns[0].id, "quote": "I live in Porto", "key": "home", "text": "Home is Porto"}
    [first] = mem.submit(lesson, [fact]).facts
    mistake = mem.remember("Home is Mars", key=first.key, valid_from="2021-01-01")
    mem.retract(mistake.id, at="2022-01-01", reason="a joke")
    mem.forget(first.key, at="2024-01-01")
    main = visit("fact", key=first.key)
    expect(main.get_by_role("heading", level=1)).to_have_text("No version holds now")
    spans = main.locator(".lane", has_text="Porto").locator(".span")
    assert [span.get_attribute("title") for span in spans.all()] == [
        "Held from 1 Jan 2020, 00:00 to 1 Jan 2021, 00:00",
        "Held from 1 Jan 2022, 00:00 to 1 Jan 2024, 00:00",
    ]
    expect(main.locator(".cross")).to_have_count(2)
    expect(main.locator(".story > li")).to_contain_text(["Forgotten", "a joke", "Mars", "Porto"])
    expect(main.locator("mark")).to_have_text("I live in Porto")
    main.locator("blockquote").get_by_role("link", name="chat").click()
    expect(main.locator(".turns")).to_contain_text("Hi! I live in Porto now")


def test_events_arrive_live_across_gaps_in_the_ids(visit, site, mem):
    mem.remember("First")
    with memdb.connect(site.url, embedder=None) as db:
        db.scope("neighbour").remember_many({"text": "noise"} for _ in range(500))
    mem.remember("Second")
    events = visit("activity").get_by_role("region", name="Events").get_by_role("listitem")
    expect(events).to_contain_text(["Second", "First"])
    mem.retract(mem.remember("Third").id)
    expect(events).to_contain_text(["Retracted", "Third", "Second", "First"])


@pytest.fixture
def every_view(mem):
    """Each view, with markup and a long word wherever it shows stored text."""
    text = f"{MARKUP} {'w' * 150}"
    [turn] = mem.add_messages(text, [{"speaker": MARKUP, "text": text}])
    old = mem.remember(f"old {text}", key=text)
    mem.retract(old.id, reason=text)
    card = mem.remember(text, key=text, tags=[MARKUP], value=text, metadata={"quote": MARKUP}, sources=[turn.id])
    mem.documents.index_text(text, text, format="text")
    return {
        **{view: {} for view in ("profile", "facts", "cards", "threads", "documents")},
        "ask": {"q": text, "missed": card.id},
        "fact": {"key": text},
        "card": {"id": card.id},
        "thread": {"thread": text},
        "document": {"source": text},
        "activity": {},
    }


def test_stored_text_stays_text_and_fits_a_phone(visit, new_page, every_view):
    for view, parameters in every_view.items():
        phone = new_page(viewport={"width": 360, "height": 740})
        main = visit(view, on=phone, **parameters)
        expect(main).to_contain_text(MARKUP)
        expect(main.locator(".skeleton, .failure, img, script")).to_have_count(0)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360, view
        phone.close()


@pytest.mark.parametrize(
    ("view", "parameters", "words"),
    [
        ("profile", {}, "No facts yet"),
        ("cards", {"tag": "none"}, "No card passes these filters"),
        ("threads", {}, "No threads yet"),
        ("documents", {"at": "not a date"}, "No documents yet"),
        ("activity", {}, "No events yet"),
        ("fact", {"key": "none"}, "No such fact"),
        ("card", {"id": "abc"}, "No such card"),
        ("card", {"id": 999999}, "No such card"),
        ("constructor", {}, "No such page"),
    ],
)
def test_where_there_is_nothing_the_page_says_so(visit, view, parameters, words):
    expect(visit(view, **parameters)).to_contain_text(words)
