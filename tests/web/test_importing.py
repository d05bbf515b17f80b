"""Pasting and uploading, into the roster, a draft and a fight in progress."""

from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults, spills_sideways  # noqa: F401

from hiptoss import import_fighters

GNASHER = "Fen Gnasher: AC 6 [13], HD 2+1 (10hp), Att 1 × bite (1d8), THAC0 17 [+2], MV 90' (30'), ML 8"


def post(server, url, files=None, **fields):
    return server.master.post(url, data=fields, files=files, follow_redirects=True)


def begin(server):
    sheets = 'fighters = [{ name = "Ana", hp = 9, ac = 12 }, { name = "Bo", hp = 9, ac = 12 }]'
    draft = post(server, "/setup/upload", {"scenario": ("fight.toml", sheets)}).url.path
    return draft, post(server, draft, do="start", dice="typed").url.path


def test_a_pasted_block_is_looked_over_and_joins_a_fight_in_progress(shared_server, open_page):  # noqa: F811
    page = open_page(shared_server.url, phone=True)
    page.goto(shared_server.origin + begin(shared_server)[1])
    page.get_by_role("button", name="Referee").first.click()
    page.get_by_role("button", name="Add a fighter").click()
    page.get_by_role("link", name="Paste a stat block").click()
    page.get_by_label("Stat block").fill(GNASHER)
    assert serious_faults(page) == []
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_text("medium, unless the size field")).to_be_visible()
    assert serious_faults(page) == []
    assert not spills_sideways(page)

    page.get_by_label("Size, if none is given").select_option("large")
    page.get_by_label("Joins the side").fill("Bo")
    page.get_by_role("button", name="Edit first").click()
    expect(page.get_by_label("Size", exact=True)).to_have_value("large")
    expect(page.get_by_label("Side", exact=True)).to_have_value("Bo")
    page.get_by_label("Hit points", exact=True).fill("137")
    page.get_by_role("button", name="Save fighter").click()
    expect(page.get_by_role("main")).to_contain_text("Fen Gnasher")
    expect(page.get_by_role("main")).to_contain_text("137")


def test_an_upload_goes_to_the_roster_and_from_there_to_a_fight_and_a_download(shared_server):
    read = post(shared_server, "/roster/import", {"file": ("orcs.csv", "Name;HP;AC\n=Orc;5;6\n<b>;4;7")})
    assert "could be ascending or descending" in read.text
    assert "<b>" not in read.text
    assert post(shared_server, str(read.url), add="all", size="", ac="descending").url.path == "/roster"

    kept = import_fighters(shared_server.master.get("/roster/csv").content).fighters
    assert [(each.name, each.descending_ac) for each in kept] == [("<b>", 7), ("=Orc", 6)]
    _, fight = begin(shared_server)
    assert post(shared_server, f"{fight}/roster", add="=Orc", side="Bo").url.path == fight
    assert "=Orc" in shared_server.master.get(f"{fight}/log").text


def test_a_paste_joins_a_draft(shared_server):
    draft, _ = begin(shared_server)
    read = post(shared_server, post(shared_server, draft, do="import").url.path, text=GNASHER)
    post(shared_server, str(read.url), add="0")
    assert 'name = "Fen Gnasher"' in post(shared_server, draft, do="download").text


def test_what_is_no_stat_block_is_refused_and_stays_in_the_box(shared_server):
    refused = post(shared_server, "/roster/import", text="Eggs and flour")
    assert refused.status_code == 422
    assert "Looked for" in refused.text
    assert "Eggs and flour</textarea>" in refused.text


def test_the_review_shows_abilities_notes_and_doubts(shared_server):
    wight = {"file": ("wight.csv", "Name,HP,AC,DR,Notes\nWight,26,15,5/silver,Drains a level")}
    review = post(shared_server, "/roster/import", wight, text=GNASHER.replace("10hp", "99hp")).text
    for words in "Damage reduction: 5/silver", "Drains a level", "Check this.", "hit points, not 99":
        assert words in review


def test_many_files_go_into_the_roster_together_with_progress(shared_server, open_page):  # noqa: F811
    page = open_page(shared_server.url)
    page.goto(f"{shared_server.origin}/roster/import")
    texts = {f"{number}.txt": GNASHER.replace("Fen", f"Fen{'n' * number}") for number in range(60)}
    texts |= {"shopping.txt": "Eggs and flour", "book.pdf": "%PDF-1.4", "huge.txt": " " * 2_000_001}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]

    page.get_by_label("Or a file").set_input_files(files[-1])
    page.get_by_label("Stat block").fill(GNASHER.replace("Fen", "Bog"))
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("alert")).to_contain_text("too large")

    held = []
    page.route(
        "**/import/files", lambda route: held.append(route) if held else held.append(route.continue_())
    )
    page.get_by_label("Or a file").set_input_files(files)
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_text("50 of 62 files are read.")).to_be_visible()
    while len(held) < 2:
        page.wait_for_timeout(20)
    held[1].continue_()
    for words in "not read: huge.txt", "found in 1 file: shopping.txt", "This is a PDF":
        expect(page.get_by_role("main")).to_contain_text(words)
    page.get_by_role("button", name="Keep in the roster: all 61").click()
    expect(page.get_by_role("status")).to_have_text("61 fighters are saved.")
