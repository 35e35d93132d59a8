"""Members ask GeoParsingBot to map a post, correct its dots, and get help."""

import shutil

import pytest

from pulsemap.bots.geoparsing.members.objection import read_objection
from pulsemap.bots.geoparsing.members.places import MemberPlaceReader
from pulsemap.bots.geoparsing.members.told_date import told_date
from pulsemap.db import open_geoparser
from pulsemap.shared.messaging.platform import Post
from pulsemap.shared.messaging.pulse import read_geopulse

BOT = "@geoparsingbot"
URL = "https://example.org/map/"
PARIS, TEXAS = ("Paris", 2), ("Paris", -96)


def set_up(world, source=None, url=URL, **settings):
    geoparsing = {"members": True, "moderators": ["mod"], "per_member": 50, **settings}
    world.configure(source, geoparsing=geoparsing, mapbot={"url": url})
    world.account("mod")


def answers(world, post):
    return [each for each in world.posts("geoparsingbot") if each.parent == post]


def mapped(world, post):
    geopulses = filter(None, (read_geopulse(each.text) for each in answers(world, post)))
    return [(place.name, round(place.lon)) for geopulse in geopulses for place in geopulse.places]


def reply(world, member, to, text, **fields):
    """Reply to the bot's last answer to a post."""
    return world.post(member, f"{BOT} {text}", parent=answers(world, to)[-1].id, **fields)


def assert_state_can_be_lost(world):
    before = world.posts("geoparsingbot")
    for folder in ("ledgers", "cursors"):
        shutil.rmtree(world.data / folder)
    world.run()
    assert world.posts("geoparsingbot") == before


@pytest.mark.slow
def test_a_post_is_mapped_on_request_and_taken_down_again(world):
    set_up(world)
    world.post("anna", "I went to Rome.")
    tagged = world.post("anna", "The mill at Morges burned on 10 May 1861, says @carl. #MapThis", lang="en")
    asked = world.post("anna", f"{BOT} Incendie à Vevey le 1er mars 1688", lang="fr")
    late = world.post("anna", "A flood in Paris, Texas in 1910")
    world.run()
    assert {dot["place"]: dot["date"] for dot in world.dots()} == {
        "Morges": "1861-05-10",
        "Vevey": "1688-03-01",
    }
    [answer] = answers(world, tagged)
    assert answer.text.startswith("@anna Mapped at Morges (Vaud, Switzerland), under 10 May 1861.")
    assert f"{URL}#place=46.5113,6.4985&tab=list" in answer.text
    assert "mill" not in answer.text
    assert "carl" not in answer.text
    assert read_geopulse(answer.text).pulse.date == "1861-05-10"
    assert "Vevey (Vaud, Suisse)" in answers(world, asked)[0].text
    assert_state_can_be_lost(world)

    world.edit("anna", tagged, "The mill at Morges burned.")
    world.delete("anna", asked)
    world.edit("anna", late, "A flood in Paris, Texas in 1910 #mapthis")
    world.run()
    assert world.places() == ["Paris"]
    assert [each.parent for each in world.posts("geoparsingbot")] == [late]


@pytest.mark.slow
def test_the_member_settles_a_missing_or_doubtful_place(world):
    set_up(world)
    doubtful = [world.post("anna", f"A fire in Springfield in 186{n} #mapthis", lang="en") for n in range(3)]
    missing = world.post("anna", f"{BOT} please map this")
    world.run()
    assert world.places() == []
    assert "2) Springfield (Massachusetts, United States)" in answers(world, doubtful[0])[0].text

    reply(world, "bob", doubtful[0], "1")
    settling = reply(world, "anna", doubtful[0], "2")
    reply(world, "anna", doubtful[1], "the one in Oregon, thanks")
    reply(world, "anna", doubtful[2], "The second one, please")
    unclear = reply(world, "anna", missing, "at my aunt's")
    world.run()
    assert [mapped(world, each) for each in doubtful] == [[("Springfield", lon)] for lon in (-73, -123, -73)]
    reply(world, "anna", unclear, "It was in cully, switzerland")
    world.run()
    assert world.places() == ["Cully", *["Springfield"] * 3]
    world.delete("anna", settling)
    assert_state_can_be_lost(world)


@pytest.mark.slow
def test_what_is_no_request_gets_help_or_nothing(world):
    set_up(world, per_member=4)
    questions = ["help", "what happened near Lausanne?", "follow Vevey", "this dot is wrong"]
    helped = [world.post("anna", f"{BOT} {text}") for text in questions]
    over_cap = world.post("anna", "A fire in Rome #mapthis")
    german = world.post("bob", f"{BOT} Hilfe @carl", lang="de", warning="Buy pills")
    private = world.post("bob", f"{BOT} A fire in Rome #mapthis", visibility="private")
    other_bots = world.post("bob", f"@mapbot {BOT} Rome 1850")
    aside = world.post("carl", f"@anna {BOT} My aunt lived in Rome", parent=helped[0])
    world.account("robot").set_profile(is_bot=True)
    world.account("shy").set_profile(note="#nobot")
    left_alone = [world.post(name, f"{BOT} A fire in Rome #mapthis") for name in ("robot", "shy")]
    world.run()
    assert world.places() == []
    assert all("mapbot what happened near" in answers(world, each)[0].text for each in helped)
    [answer] = answers(world, german)
    assert ("falsch" in answer.text, "carl" in answer.text, answer.warning) == (True, False, "")
    [answer] = answers(world, private)
    assert (answer.visibility, "Rome" in answer.text) == ("direct", False)
    assert not any(answers(world, each) for each in (over_cap, other_bots, aside, *left_alone))
    assert_state_can_be_lost(world)


@pytest.mark.slow
def test_a_correction_waits_for_a_moderator_and_then_lasts(world):
    set_up(world, {}, follow=["news"])
    world.notes("A fire broke out in Paris and in Lausanne last week.")
    own = world.post("bob", "A fire in Rome #mapthis")
    world.run()
    [pulse] = (each.id for each in world.posts("news"))
    unclear = reply(world, "anna", pulse, "This dot is wrong")
    removal = reply(world, "anna", own, "wrong, Rome is a ship")
    world.run()
    report = reply(world, "anna", unclear, "It should be Paris, Texas")
    world.run()
    status = world.command("status").stdout
    assert "moves Paris to Paris [-95.5555, 33.6609]" in status
    assert "moves Rome off the map" in status
    [review] = (each for each in answers(world, report) if each.text.startswith("@mod "))
    assert review.visibility == "direct"

    reply(world, "anna", report, "approve")
    reply(world, "moderator", report, "@mod approve")
    reply(world, "mod", report, "I do not approve")
    world.run()
    assert mapped(world, pulse) == [PARIS, ("Lausanne", 7)]
    assert_state_can_be_lost(world)

    approval = world.post("mod", f"{BOT} Approved, thanks!", parent=review.id, visibility="direct")
    reply(world, "mod", removal, "reject")
    world.run()
    assert mapped(world, pulse) == [TEXAS, ("Lausanne", 7)]
    assert answers(world, report)[-1].text.startswith("@anna Approved")
    assert answers(world, removal)[-1].text.startswith("@anna Not approved")
    assert world.places() == ["Lausanne", "Paris", "Rome"]
    assert "waiting" not in world.command("status").stdout

    world.delete("mod", approval)
    world.delete("anna", report)
    assert_state_can_be_lost(world)
    world.command("redo")
    assert mapped(world, pulse) == [TEXAS, ("Lausanne", 7)]


def test_what_the_bot_cannot_do_is_explained(local):
    set_up(local)
    post = local.post("bob", "A fire in Rome #mapthis", lang="en")
    local.run()
    told = {
        reply(local, "bob", post, "please take it down", lang="en"): "delete it, or edit out the tag",
        local.post("bob", f"{BOT} remove my post about Rome", lang="en"): "delete it, or edit out the tag",
        reply(local, "anna", post, "the year is wrong", lang="en"): "only places",
        local.post("anna", f"{BOT} Vevey burned in 1688, who knows why?", lang="en"): "add #mapthis",
    }
    local.run()
    assert all(words in answers(local, each)[0].text for each, words in told.items())
    assert local.places() == ["Rome"]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["remove", "#nobot"])
def test_no_reply_stays_for_a_member_who_is_removed_or_declines(replica, way):
    set_up(replica)
    others = replica.post("bob", "A fire in Rome #mapthis", lang="en")
    for text in ("A fire in Vevey #mapthis", "A fire in Springfield #mapthis", "@mapbot follow Morges"):
        replica.post("anna", text, lang="en")
    replica.post("anna", f"{BOT} help", visibility="direct")
    replica.run()
    decided, _ = (reply(replica, "anna", others, f"wrong, it is {town}") for town in ("Madrid", "Lisbon"))
    replica.run()
    reply(replica, "mod", decided, "approve")
    replica.run()
    if way == "remove":
        replica.command("remove", "@anna")
        for cursor in replica.data.glob("cursors/geoparsing.*"):
            cursor.unlink()
    else:
        replica.account("anna").set_profile(note="#nobot")
    replica.run()
    replica.post("bob", "A flood in Morges #mapthis", lang="en")
    replica.run()
    assert "anna" not in repr([*replica.posts("geoparsingbot"), *replica.posts("mapbot")])
    assert replica.places() == ["Madrid", "Morges"]


def test_a_deleted_objection_no_longer_waits_and_an_approved_one_takes_the_dot_down(local):
    set_up(local)
    post = local.post("bob", "A fire in Rome #mapthis")
    local.run()
    [geopulse] = answers(local, post)
    dropped, _ = (local.post(name, f"{BOT} wrong", parent=geopulse.id) for name in ("anna", "carl"))
    local.run()
    local.delete("anna", dropped)
    local.post("mod", f"{BOT} approve", parent=geopulse.id)
    local.run()
    assert (answers(local, dropped), local.places()) == ([], [])
    assert_state_can_be_lost(local)


@pytest.mark.slow
def test_a_person_is_followed_from_then_on_and_never_with_a_question(world):
    world.account("robot").set_profile(is_bot=True)
    for name, town in {"anna": "Rome", "bob": "Madrid", "robot": "Berlin"}.items():
        old = world.post(name, f"A fire broke out in {town}.")
    set_up(world, follow=["anna", {"account": "bob", "since": "2000-01-01"}, "robot"])
    world.run()
    assert world.places() == ["Berlin", "Madrid"]
    world.delete("robot", old)
    for text in ("A fire broke out in Lisbon.", "@mapbot What happened in Paris?", "#pulsequery in London"):
        world.post("anna", text)
    world.post("anna", "A fire broke out in Dublin in 1900. #mapthis")
    world.run()
    assert_state_can_be_lost(world)
    world.command("redo")
    assert world.places() == ["Dublin", "Lisbon", "Madrid"]


def test_a_person_whom_an_older_release_followed_loses_no_post(local):
    local.configure(follow=["anna"])
    local.post("anna", "A fire broke out in Rome.")
    local.run()
    shutil.rmtree(local.data / "removals")  # it kept no starts
    local.post("anna", "A fire broke out in Madrid.")
    set_up(local, follow=["anna"])
    local.run()
    assert local.places() == ["Madrid", "Rome"]


@pytest.mark.slow
def test_new_geopulses_link_to_their_dot_and_old_ones_are_not_edited(replica):
    set_up(replica, {}, url=None, follow=["news"])
    replica.notes(old := "A fire broke out in Rome.")
    replica.run()
    set_up(replica, {}, follow=["news"])
    replica.notes(old, "A fire broke out in Madrid" + ", and it went on and on" * 17 + ".")
    replica.run()
    assert_state_can_be_lost(replica)
    replica.command("redo")
    first, second = replica.posts("geoparsingbot")
    assert (URL in first.text, first.edited) == (False, None)
    assert f"{URL}#place=40.4165,-3.7026&tab=list" in second.text
    assert replica.places() == ["Madrid", "Rome"]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("It burned on 10 May 1861.", "1861-05-10"),
        ("On May 10th, 1861 it burned", "1861-05-10"),
        ("le 1er août 1291", "1291-08-01"),
        ("Am 3. März 1848 in Bern", "1848-03-03"),
        ("Ardió el 10 de mayo de 1861, con 1234 personas dentro", "1861-05-10"),
        ("nel maggio del 1797", "1797-05"),
        ("A photo from 2020 of the fire of 10.05.1861", "1861-05-10"),
        ("05/10/1861", "1861"),
        ("Zürich 1855", "1855"),
        ("Rome, 15 March 44 BC", "-0043-03-15"),
        ("1861 brannte die Mühle", "1861"),
        ("In 1900 Morges had 1234 inhabitants", "1900"),
        ("1500 workers struck in 1907", "1907"),
        ("Rue du Lac 3, 1110 Morges", None),
        ("At 1850 m, for £1200, no. 1432", None),
        ("The mill burned in the 1860s, they say", "1860"),
        ("in den 1920ern", "1920"),
        ("long ago 1861", "1861"),
        ("It opens in 2150", None),
    ],
)
def test_the_date_that_a_post_tells_of(text, date):
    assert told_date(text, "2026-01-01") == date


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Wrong, it is Paris, Texas", TEXAS),
        ("not Paris, France but the paris in texas", TEXAS),
        ("Paris is wrong. It should be Vevey of course!", ("Vevey", 7)),
        ("C’est faux, il s’agit de Morges", ("Morges", 6)),
        ("Falsch, gemeint ist St. Gallen", ("Sankt Gallen", 9)),
        ("Sbagliato, è Venezia", ("Venezia", 12)),
        ("Está mal, es Paris, Texas", TEXAS),
        ("Es war schön in Rom", "no objection"),
        ("Paris, Texas", TEXAS),
        ("Paris is not a place here", None),
        ("Wrong, and not Rome either", None),
        ("no no, not France! Paris in Texas", TEXAS),
        ("Nothing wrong here, it is just that I live in Basel", "no objection"),
        ("The date is wrong", "no objection"),
        ("The point is wrong", None),
        ("Nice!", "no objection"),
        ("Thanks, I was born in Rome", "no objection"),
        ("It is Paris", "no objection"),
    ],
)
def test_what_an_objection_asks_for(text, right):
    places = MemberPlaceReader(open_geoparser(None))
    post = Post("1", "anna", f"{BOT} {text}", None, "public", "", "0", "2026-01-01", None)
    objection = read_objection(post, places.meanings("Paris", "en"), places, "en")
    place = objection and objection.right
    assert (place and (place.name, round(place.lon)) if objection else "no objection") == right


def test_a_member_is_removed_though_another_account_has_a_wrong_focus(local):
    set_up(local)
    local.post("anna", "A fire in Vevey #mapthis", lang="en")
    local.post("anna", "@mapbot follow Morges", lang="en")
    local.run()
    local.configure(geoparsing={"members": True, "follow": [{"account": "bob", "focus": "Nowherezzz"}]})
    local.command("remove", "@anna")
    assert [*local.posts("geoparsingbot"), *local.posts("mapbot")] == []
