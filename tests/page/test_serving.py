import json

import pytest
from playwright.sync_api import expect

import memdb


@pytest.mark.parametrize("path", ["/", "/page/index.html", "/page/js/main.js", "/page/vue.js"])
def test_each_file_comes_under_a_strict_policy(page, site, path):
    response = page.request.get(site.origin + path)
    assert response.ok
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]


def test_the_theme_follows_the_system_until_it_is_chosen(visit, new_page):
    dark = new_page(color_scheme="dark")
    visit("profile", on=dark)
    expect(dark.locator("body")).to_have_css("background-color", "rgb(15, 19, 20)")
    dark.get_by_role("button", name="Light or dark").click()
    dark.reload()
    expect(dark.locator("body")).to_have_css("background-color", "rgb(248, 249, 249)")


def test_a_lost_connection_is_shown_and_mended(visit, page, mem):
    mem.remember("Tea")
    main = visit("profile")
    expect(main).to_contain_text("Tea")
    page.context.set_offline(True)
    page.get_by_role("link", name="Cards").click()
    expect(main.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(page.get_by_text("Not connected")).to_be_visible()
    page.context.set_offline(False)
    expect(main).to_contain_text("Tea")


def test_a_token_is_asked_for_and_its_limits_are_explained(page, url, cli, serving):
    with memdb.connect(url, embedder=None) as db:
        db.scope("acme").remember("Tea")
    token = json.loads(cli("token", "create", "--scope", "acme", "--level", "read", "--json").stdout)["token"]
    with serving(url) as site:
        page.goto(site.origin)
        page.get_by_label("Token").fill("mistyped")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not accepted")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Retract").click()
        page.get_by_role("dialog").get_by_role("button", name="Retract").click()
        expect(page.get_by_role("alert")).to_contain_text("write")
        page.keyboard.press("Escape")
        assert token not in page.url
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()


def test_the_demo_scope_is_filled_once_and_answers(page, url, cli, serving):
    assert "memdb serve --open" in cli("demo", "--keep", MEMDB_EMBEDDER="").stdout
    assert "left as it is" in cli("demo", "--keep", MEMDB_EMBEDDER="").stdout
    with serving(url, embedder=None) as site:
        page.goto(site.origin)
        page.get_by_role("link", name="learned/user/home").click()
        expect(page.locator(".lane")).to_contain_text(["Porto", "Lisbon", "Madrid"])
        page.keyboard.press("/")
        page.keyboard.type("Where do I live?\n")
        expect(page.locator(".verdict")).to_contain_text("Madrid")
