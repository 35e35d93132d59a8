"""QueryBot, through `pulsemap run`."""

import random
import re
import shutil
import signal
import time

import pytest
import yaml

from pulsemap.bots.query.replies import sparkline
from pulsemap.shared.messaging.pulse import hashtags
from tests.browser import open_site
from tests.documents.ocr_files import alto, newspaper, write
from tests.faults import run_once
from tests.servers.replica import ApiError
from tests.worlds import pulsemap

ARCHIVE = [
    {"date": "1880", "text": "Trade is quiet at Batavia."},
    {"date": "1883-08-27", "page": 2, "text": "All is lost. Krakatoa has erupted, and ash falls on Batavia."},
    {"date": "1883-09-02", "text": "Krakatoa! Krakatoa!"},
    {"date": "1884", "text": "Krakatoa sleeps."},
    {"text": "Who remembers Krakatoa?"},
]


def set_up(world, *records, others=(), **settings):
    world.account("querybot")
    world.notes(*({"lang": "en", "publication": "The Times"} | record for record in records or ARCHIVE))
    bots = {"query": {"input": "notes.jsonl", "url": "https://example.org/map/", **settings}, **dict(others)}
    world.config.write_text(
        yaml.safe_dump({"platform": world.server.url if world.server else "local", "bots": bots})
    )


def replies(world):
    return world.posts("querybot")


@pytest.mark.parametrize("platform", ["local", "mock", "replica"])
def test_a_question_is_answered_once(request, platform):
    world = request.getfixturevalue(platform)
    set_up(world)
    question = world.post("alice", "#pulsequery Krakatoa", lang="en")
    assert "1 posted" in world.run()
    assert "nothing new" in world.run()
    [reply] = replies(world)
    assert (reply.parent, reply.visibility) == (question, "unlisted")
    assert reply.text.splitlines() == [
        "@alice “Krakatoa” occurs 5 times in 4 documents.",
        "Most often in 1883 (3), 1884 (1).",
        "1880 ▁··█▄ 1884",
        "Undated: 1.",
        "",
        "“Krakatoa has erupted, and ash falls on Batavia.”",
        "— The Times, 27 August 1883, p. 2",
        "",
        "On the map: https://example.org/map/#q=%22Krakatoa%22",
        "",
        "#pulseanswer",
    ]


def test_the_link_opens_the_search_on_the_map(local, page):
    texts = ["L'éruption du volcan effraie Naples.", "Du volcan, l'éruption se voit à Rome."]
    set_up(local, *({"text": text, "lang": "fr"} for text in texts), url="https://example.org/#tab=list")
    pulsemap("map", local.folder / "notes.jsonl", "--out", local.folder / "map")
    local.post("alice", "#pulsequery l’éruption du volcan")
    local.run()
    [state] = re.findall(r"https://example\.org/(#\S+)", replies(local)[0].text)
    assert [open_site(page, local.folder / "map" / "site", each) for each in ("", state)] == [2, 1]


def test_a_century_fits_a_line_and_a_rare_word_still_shows():
    years = dict.fromkeys(range(1850, 1950), 0) | {1883: 900, 1927: 1}
    assert sparkline(years) == "1850 ▁▁▁▁▁▁█▁▁▁▁▁▁▁▁▂▁▁▁▁ 1949"


@pytest.mark.parametrize(
    ("text", "lang", "opening"),
    [
        (
            "#PulseQuery ash falls? #history https://example.org/x",
            "en",
            "“ash falls” occurs once in 1 document.",
        ),
        ("Batavia #pulsequery", "fr", "«\xa0Batavia\xa0» apparaît 2 fois dans 2 documents."),
        (
            "Dear all,\n@querybot #pulsequery\nBatavia\nThanks!",
            "de",
            "„Batavia“ kommt 2-mal in 2 Dokumenten vor.",
        ),
        ("#pulsequery #Batavia", "it", "«Batavia» compare 2 volte in 2 documenti."),
        ("#pulsequery what do we have on “Batavia”, if anything at all?", "ja", "“Batavia” occurs 2 times"),
        ("#pulsequery Krak.* OR (a+)+$", "en", "That does not occur"),
        ("#pulsequery '; DROP TABLE words;-- {0}", "en", "That does not occur"),
        ("#pulsequery @bob@example.org spam.example", "en", "That does not occur"),
        ("#pulsequery", "en", "After the tag"),
        ("@querybot help", "en", "After the tag"),
        ("#pulsequery what happened near Lausanne?", "en", "After the tag"),
        ("#pulsequery Zürich 1855", "de", "Schreiben Sie"),
        ("#pulsequery “what happened”", "en", "That does not occur"),
        ("#pulsequery is a tag that I have come to like a lot", "en", "After the tag"),
        ("#pulsequery " + "a" * 300, "en", "After the tag"),
    ],
)
def test_a_question_is_only_words(local, text, lang, opening):
    set_up(local)
    local.post("alice", text, lang=lang)
    local.run()
    [reply] = replies(local)
    assert reply.text.startswith(f"@alice {opening}")
    assert [tag for tag in hashtags(reply.text) if tag != "pulsequery"] == ["pulseanswer"]


def test_the_archives_text_notifies_nobody_and_a_long_reply_is_fitted(replica):
    text = (
        "Long ago " * 40 + "@bob saw #pulsequery ash at https://spam.example/ #geocoding " + "and so on " * 40
    )
    set_up(replica, {"text": text, "date": "1883", "publication": "@carol", "url": "https://example.org/a"})
    replica.account("bob")
    replica.account("carol")
    replica.post("alice", "#pulsequery ash", warning="w" * 200)
    replica.run()
    [reply] = replies(replica)
    assert "pulsequery ash at" in reply.text
    assert "https://example.org/a\n" in reply.text
    assert "spam" not in reply.text
    assert (hashtags(reply.text), reply.warning) == (
        ["pulseanswer"],
        "Reply to a post with a content warning",
    )
    assert replica.server.notified == ["alice"]


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["local", "mock", "replica"])
def test_a_reply_reaches_nobody_whom_the_question_did_not(request, platform):
    world = request.getfixturevalue(platform)
    set_up(world)
    world.account("bob")
    asked = [
        world.post("alice", "@querybot @bob #pulsequery Batavia", visibility=visibility)
        for visibility in ("direct", "public", "private", "unlisted")
    ]
    world.post("alice", "#pulsequery Batavia", visibility="unlisted")  # not meant for the bot
    said = world.run()
    world.edit("alice", asked[0], "@querybot #pulsequery Krakatoa")
    shutil.rmtree(world.data / "ledgers")
    said += world.run() + world.command("status").stdout
    expected = list(zip(asked, ("direct", "unlisted", "direct", "unlisted"), strict=True))
    assert [(reply.parent, reply.visibility) for reply in replies(world)] == expected
    assert all(re.findall(r"@\w+", reply.text) == ["@alice"] for reply in replies(world))
    assert "occurs 5 times" in replies(world)[0].text
    kept = [path.read_bytes() for path in world.data.rglob("*.*") if "platform" not in path.name]
    assert not any(b"Batavia" in content for content in (said.encode(), *kept))
    world.delete("alice", asked[2])
    world.run()
    assert len(replies(world)) == 3


@pytest.mark.parametrize(
    ("text", "settings", "is_quoted"),
    [
        ("full", {}, True),
        ("full", {"quotations": False}, False),
        ("snippets", {}, False),
        ("citations", {}, False),
        ("citations", {"quotations": True}, True),
    ],
)
def test_text_that_the_site_withholds_is_not_quoted(local, text, settings, is_quoted):
    set_up(local, others={"mapapp": {"text": text}}, **settings)
    local.post("alice", "#pulsequery ash")
    local.run("query")
    [reply] = replies(local)
    assert "\n— The Times, 27 August 1883, p. 2\n" in reply.text
    assert ("erupted" in reply.text) == is_quoted


@pytest.mark.parametrize("source", ["@news", "issue/mets.xml", "issue"])
def test_a_removed_source_is_counted_but_no_longer_quoted(local, source, monkeypatch):
    monkeypatch.chdir(local.folder)
    write(local.folder / "issue", newspaper("Lava fell on the town."))
    ingest = {"ingest": {"sources": [{"account": "news", "input": "issue"}]}} if source != "issue" else {}
    set_up(local, others=ingest, input=["issue", "notes.jsonl"])

    def ask(word):
        local.post("alice", f"#pulsequery {word}")
        local.run()
        return replies(local)[-1].text

    assert "Lava fell" in ask("lava")
    kept = ask("ash")
    local.command("remove", source)
    assert [reply.text for reply in replies(local)] == [kept]
    later = ask("lava")
    assert "occurs once" in later
    assert "Lava fell" not in later
    local.command("remove", source, "--undo")
    assert "Lava fell" in ask("lava")


@pytest.mark.parametrize("platform", ["local", "replica"])
def test_removing_a_member_deletes_the_answers_to_them_alone(request, platform):
    world = request.getfixturevalue(platform)
    set_up(world)
    world.post("alice", "#pulsequery Krakatoa")
    kept = world.post("bob", "#pulsequery Batavia")
    world.run()
    assert len(replies(world)) == 2
    world.command("remove", "@alice")
    world.run()
    assert [reply.parent for reply in replies(world)] == [kept]


def test_doctor_names_the_scope_for_mentions(replica):
    set_up(replica)
    replica.server.scopes["querybot"] = ["read:accounts", "read:statuses", "write:accounts", "write:statuses"]
    assert "lacks read:notifications" in replica.command("doctor", status=1).stdout


def test_only_willing_people_are_answered(world):
    set_up(world)
    world.account("robot").set_profile(is_bot=True)
    world.account("shy").set_profile(note="#nobot")
    for name in ("robot", "shy"):
        world.post(name, "@querybot #pulsequery ash")
    assert "1 skipped (by a bot), 1 skipped (#nobot in the profile)" in world.run()
    assert not replies(world)


def test_old_questions_and_those_from_other_servers_are_passed_over(replica):
    set_up(replica)
    for name in ("alice", "far@example.org"):
        replica.server.add_account(name)
    replica.server.store("alice", "#pulsequery ash", created_at="2020-01-01T00:00:00.000Z")
    replica.server.store("far@example.org", "#pulsequery ash")
    assert "1 skipped (too old), 1 skipped (from another server)" in replica.run()


def test_each_member_has_a_cap_that_deleting_and_lost_state_do_not_lift(world):
    set_up(world, per_member=2)
    asked = [world.post("alice", "@querybot #pulsequery ash", visibility="direct")]
    time.sleep(0.002)  # times are kept to the millisecond
    asked += [world.post(name, "#pulsequery ash") for name in ("alice", "alice", "bob")]
    assert "1 skipped (over the member's cap)" in world.run()
    shutil.rmtree(world.data / "ledgers")
    world.run()
    assert [reply.parent for reply in replies(world)] == [asked[0], asked[1], asked[3]]
    world.delete("alice", asked[0])
    world.post("alice", "#pulsequery Batavia")
    world.run()
    assert [reply.parent for reply in replies(world)] == [asked[1], asked[3]]


def test_a_reply_follows_its_question(world):
    set_up(world)
    mended, untagged, deleted = (world.post("alice", "#pulsequery Krakatao") for _ in range(3))
    world.run()
    by_hand = world.post("querybot", "@alice Welcome!", parent=world.post("alice", "Hello"))
    first = replies(world)[0]
    world.edit("alice", mended, "#pulsequery Krakatoa")
    world.edit("alice", untagged, "Never mind.")
    world.delete("alice", deleted)
    world.run()
    assert [reply.id for reply in replies(world)] == [first.id, by_hand]
    assert "occurs 5 times" in replies(world)[0].text


def test_questions_wait_while_the_archive_is_away_and_replies_are_still_taken_down(local):
    set_up(local)
    gone = local.post("alice", "#pulsequery ash")
    local.run()
    (local.folder / "notes.jsonl").unlink()
    local.delete("alice", gone)
    local.post("alice", "#pulsequery Etna")
    assert "questions wait until" in local.run(status=1)
    assert not replies(local)
    assert "notes.jsonl" in local.command("doctor", status=1).stdout
    local.notes("Etna smokes.")
    local.run()
    assert "“Etna” occurs once" in replies(local)[0].text


def test_a_damaged_file_does_not_hold_questions_up(local):
    set_up(local, input="page.xml")
    (local.folder / "page.xml").write_text(alto("Ash fell on the town.").removesuffix("</alto>"))
    local.post("alice", "#pulsequery ash")
    assert "page.xml: cut short" in local.run(status=1)
    assert "occurs once" in replies(local)[0].text


def test_a_dry_run_posts_nothing_and_the_bot_does_not_read_its_own_files(local):
    set_up(local, input=".")
    local.post("alice", "#pulsequery Krakatoa")
    assert "occurs 5 times" in local.command("run", "--dry-run", status=None).stdout
    assert not replies(local)
    local.run(status=None)
    local.post("alice", "#pulsequery querybot")
    local.run(status=None)
    assert "does not occur" in replies(local)[1].text
    assert "2 posted" in local.command("status").stdout


def test_an_answer_that_is_lost_on_the_way_is_not_posted_again(replica, monkeypatch):
    def lose(method, path):
        if method == "POST":
            replica.server.after = lambda *_: None
            replica.server.idempotency.clear()
            raise ApiError(502, "Bad gateway")

    monkeypatch.setattr("pulsemap.shared.messaging.round.Round.pause", lambda *_: None)
    set_up(replica)
    replica.post("alice", "#pulsequery ash")
    replica.server.after = lose
    replica.run()
    assert len(replies(replica)) == 1


@pytest.mark.slow
def test_a_killed_bot_answers_each_question_once(replica, index):
    set_up(replica, per_member=100)
    replica.tokens["PULSEMAP_CACHE"] = str(index.parent)
    asked = [replica.post("alice", "#pulsequery ash")]
    _, steps = run_once(replica)
    endings = []
    for step in random.Random(1).sample(range(steps // 2, steps), 4):
        asked += [replica.post("alice", "#pulsequery ash") for _ in range(2)]
        endings.append(run_once(replica, kill_at=step)[0])
        replica.server.idempotency.clear()
    replica.run()
    assert -signal.SIGKILL in endings
    assert [reply.parent for reply in replies(replica)] == asked
