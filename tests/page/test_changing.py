import pytest
from playwright.sync_api import expect

from tests.support import texts


@pytest.fixture
def confirm(page):
    def press(label, outcome):
        page.get_by_role("dialog").get_by_role("button", name=label).click()
        expect(page.locator(".notice")).to_contain_text(outcome)
        expect(page.get_by_role("dialog")).to_be_hidden()

    return press


@pytest.fixture
def home(mem):
    mem.remember("I live in Porto", key="home", valid_from="2019-03-01")
    return mem.remember("I live in Lisbn", key="home", valid_from="2024-06-01", tags=["place"])


def test_a_card_is_added_by_keyboard_alone(visit, page, mem):
    main = visit("profile")
    expect(main).to_contain_text("No facts yet")
    page.keyboard.press("n")
    page.keyboard.type("I drink tea")
    page.keyboard.press("Tab")
    page.keyboard.type("drink\n")
    expect(main.locator(".text")).to_have_text(["I drink tea"])
    expect(page.locator(".notice")).to_contain_text(f"Saved as #{mem.get('drink').id}")


@pytest.mark.parametrize(
    ("choice", "then"), [("It has changed", "I live in Lisbn"), ("It was wrong", "I live in Lisbon")]
)
def test_a_correction_holds_from_now_or_from_the_start(visit, page, mem, home, confirm, choice, then):
    visit("fact", key="home").get_by_role("button", name="Correct").click()
    page.get_by_label("What is true").fill("I live in Lisbon")
    page.get_by_label(choice).check()
    confirm("Save", f"replaces #{home.id}")
    assert (mem.get("home").text, mem.get("home").tags) == ("I live in Lisbon", ["place"])
    assert mem.get("home", as_of="2025-01-01").text == then


def test_correcting_a_card_without_a_key_retracts_it(visit, page, mem, confirm):
    card = mem.remember("I like tee")
    visit("profile").get_by_role("button", name="Correct").click()
    page.get_by_label("What is true").fill("I like tea")
    confirm("Save", f"retracted #{card.id}")
    assert texts(mem.effective()) == ["I like tea"]


def test_a_corrected_fact_no_longer_claims_the_old_quote(visit, page, mem, confirm):
    lesson = mem.lesson([("user", "I cycle to work")])
    fact = {"source": lesson.turns[0].id, "quote": "I cycle to work", "key": "commute", "text": "Drives"}
    [wrong] = mem.submit(lesson, [fact]).facts
    visit("card", id=wrong.id).get_by_role("button", name="Correct").click()
    page.get_by_label("What is true").fill("Cycles")
    confirm("Save", f"replaces #{wrong.id}")
    assert (mem.get(wrong.key).text, mem.get(wrong.key).metadata) == ("Cycles", {})


def test_a_correction_does_not_overwrite_a_newer_version(visit, page, mem, home):
    main = visit("fact", key="home")
    main.get_by_role("button", name="Correct").click()
    page.get_by_label("What is true").fill("I live in Lisbon")
    mem.remember("I live in Madrid", key="home")
    expect(page.locator("h1")).to_have_text("I live in Madrid")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    expect(page.get_by_label("What is true")).to_have_value("I live in Lisbon")
    assert mem.get("home").text == "I live in Madrid"


def test_retracting_brings_back_the_version_before_and_forgetting_ends_it(visit, page, mem, home, confirm):
    main = visit("fact", key="home")
    main.get_by_role("button", name="Retract").click()
    page.get_by_label("Reason").fill("a typo")
    confirm("Retract", "What holds now: “I live in Porto”")
    expect(main.get_by_role("heading", level=1)).to_have_text("I live in Porto")
    main.get_by_role("button", name="Forget").click()
    confirm("Forget", "Forgot home")
    assert mem.get("home") is None
    assert [event.reason for event in mem.history("home")[2:]] == ["a typo", None]


def test_a_fact_is_erased_only_after_its_preview(visit, page, mem, home, confirm):
    erase = visit("fact", key="home").get_by_role("button", name="Erase")
    erase.click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["Porto", "Lisbn"])
    page.keyboard.press("Escape")
    expect(erase).to_be_focused()
    assert len(mem.history("home")) == 2
    erase.click()
    confirm("Erase for good", "Erased 2 cards")
    assert mem.history("home") == []


def test_erasing_by_text_takes_exactly_the_cards_left_ticked(visit, page, mem, confirm):
    mem.add_messages("chat", [("user", "Call 555-0142"), ("assistant", "Noted: 555-0142")])
    spared = mem.remember("Part 555-0142 is in stock")
    main = visit("erase")
    main.get_by_role("textbox").fill("555-0142")
    main.get_by_role("button", name="Find").click()
    main.get_by_label(f"Erase #{spared.id}").uncheck()
    main.get_by_role("button", name="Erase 2 cards").click()
    late = mem.remember("Written after the preview: 555-0142")
    confirm("Erase for good", "Erased 2 cards")
    assert set(mem.find_text("555-0142")) == {spared, late}
    assert "555-0142" not in page.url


def test_a_turns_preview_shows_the_facts_that_go_with_it(visit, page, mem, confirm):
    lesson = mem.lesson([("user", "Call 555-0142. I cycle to work")])
    [turn] = lesson.turns
    mem.submit(lesson, [{"source": turn.id, "quote": "I cycle to work", "key": "commute", "text": "Commutes by bike"}])
    visit("card", id=turn.id).get_by_role("button", name="Erase").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["555-0142", "Commutes by bike"])
    confirm("Erase for good", "Erased 2 cards")


def test_a_thread_and_a_document_are_erased(visit, page, mem, confirm):
    mem.add_messages("chat", [("user", "Hello"), ("assistant", "Good day")])
    mem.documents.index_text("boiler.md", "Open the blue valve.")
    visit("thread", thread="chat", contains="Hello").get_by_role("button", name="Erase").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["Hello", "Good day"])
    confirm("Erase for good", "Erased 2 cards")
    visit("document", source="boiler.md").get_by_role("button", name="Erase").click()
    confirm("Erase for good", "Erased 1 card")
    assert list(mem.effective()) == []


def test_erasing_a_scope_takes_its_name(visit, page, mem, home, confirm):
    visit("erase").get_by_role("button", name="Erase the scope").click()
    page.get_by_label("Type the scope's name").fill("another")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was erased")
    assert mem.get("home") == home
    page.get_by_label("Type the scope's name").fill(mem.name)
    confirm("Erase for good", "Erased 2 cards")
    assert mem.get("home") is None


def test_a_dropped_file_is_previewed_and_then_imported(visit, page, mem):
    main = visit("import")
    dropped = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["text,key\\nЯ пью чай,drink\\nI cycle,commute\\n"], "notes.csv"));
        return transfer;
    }""")
    main.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(main.locator(".counts")).to_contain_text("2new")
    assert list(mem.effective()) == []
    main.get_by_role("button", name="Import").click()
    expect(main).to_contain_text("Imported notes.csv")
    assert mem.get("drink").text == "Я пью чай"


def test_a_bad_file_is_refused_with_the_reason(visit, mem):
    main = visit("import")
    bad = {"name": "notes.csv", "mimeType": "text/csv", "buffer": b"text,valid_from\nTea,never\n"}
    main.locator("input[type=file]").set_input_files(bad)
    expect(main.get_by_role("alert")).to_contain_text("never")
    assert mem.head() == 0
