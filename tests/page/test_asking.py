import pytest
from playwright.sync_api import expect


@pytest.fixture
def titles(mem):
    return [
        mem.remember("My title is engineer", key="title", valid_from="2020-01-01"),
        mem.remember("My title is director", key="title", valid_from="2024-02-01"),
    ]


def test_an_answer_comes_with_its_evidence_and_the_exact_context(visit, page, mem, titles):
    main = visit("profile")
    expect(main).to_contain_text("director")
    page.keyboard.press("/")
    page.keyboard.type("What is my title?\n")
    expect(main.locator(".verdict .statement")).to_have_text("My title is director")
    recall = mem.pinned().recall("What is my title?")
    measure = f"Evidence {recall.evidence:.2f} against a threshold of {recall.threshold:.2f}"
    expect(main.get_by_role("img", name=measure)).to_be_visible()
    assert main.locator("pre").text_content() == mem.context("What is my title?")


def test_a_refusal_gives_its_reason_and_what_was_turned_down(visit, titles):
    main = visit("ask", q="Which title did the Brazilian football league award?")
    expect(main.locator(".verdict")).to_contain_text("I don't know.")
    expect(main.locator(".verdict")).to_contain_text("not close enough")
    expect(main.get_by_role("region", name="Turned down")).to_contain_text("director")


def test_the_reading_of_a_time_is_shown_and_counts_from_the_pages_date(visit, page, titles):
    main = visit("ask", q="What was my title last year?", at="2024-06-01T00:00Z")
    expect(main.locator(".reading")).to_contain_text("last year was read as 1 Jan 2023 to 31 Dec 2023")
    expect(main.locator(".verdict .statement")).to_have_text("My title is engineer")


def test_rivals_say_what_outdates_what(visit, mem):
    old = mem.remember("I live in Lisbon", valid_from="2019-03-01")
    new = mem.remember("I live in Porto now", valid_from="2024-06-01")
    hits = visit("ask", q="Where do I live?").get_by_role("listitem")
    expect(hits).to_contain_text([f"Outdates #{old.id}", f"Outdated by #{new.id}"])


def test_any_card_can_be_asked_why_it_was_missed(visit, titles):
    main = visit("card", id=titles[0].id)
    expect(main).to_contain_text("Replaced")
    main.get_by_role("textbox").fill("What is my title?")
    main.get_by_role("button", name="Explain").click()
    expect(main.locator(".cause")).to_contain_text(f"was replaced by a newer version, #{titles[1].id}")
    main.get_by_label("A card's number").fill(f"#{titles[1].id}")
    main.get_by_role("button", name="Explain").click()
    expect(main.locator(".cause")).to_contain_text("came back at rank 1")


def test_the_page_pins_its_questions_so_that_they_are_not_uses(visit, page, mem, titles):
    with page.expect_request("**/v1/recall") as sent:
        visit("ask", q="What is my title?")
    assert sent.value.post_data_json["max_event_id"] == mem.head()


def test_an_agents_queries_appear_until_something_is_erased(visit, page, site, mem, titles):
    queries = visit("activity").get_by_role("region", name="Last queries")
    expect(queries).to_contain_text("No queries")
    page.request.post(f"{site.origin}/v1/recall", data={"scope": mem.name, "query": "What is my title?"})
    queries.get_by_text("1 result").click()
    expect(queries.get_by_role("link")).to_have_text(["What is my title?", "My title is director"])
    mem.erase_key("title")
    expect(queries).to_contain_text("No queries")
