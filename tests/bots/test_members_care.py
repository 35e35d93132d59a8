"""What members might try against the bots' care for privacy, third persons, moderation and the cap."""

import pytest

from pulsemap.bots.geoparsing.members.places import MemberPlaceReader
from pulsemap.db import open_geoparser
from pulsemap.shared.messaging.platform.local import LocalPlatform

pytestmark = pytest.mark.slow

BOT = "@geoparsingbot"


def set_up(world, source=None, **settings):
    world.configure(source, geoparsing={"members": True, "moderators": ["mod"], **settings})


def answers(world, post):
    return [each for bot in ("geoparsingbot", "mapbot") for each in world.posts(bot) if each.parent == post]


def test_no_bot_repeats_a_members_words(local):
    set_up(local)
    local.post("anna", "Buy pills from @carl in Vevey. #mapthis", lang="en", warning="pills")
    local.run()
    local.account("anna").set_profile(is_bot=True)  # as if she were a source
    asked = local.post("bob", "@mapbot Vevey", lang="en", warning="Buy pills")
    [geopulse] = local.posts("geoparsingbot")
    local.post("bob", f"{BOT} wrong, it is Pills @carl, Texas", parent=geopulse.id, warning="pills")
    local.run()
    [answer] = answers(local, asked)
    assert ("1 post" in answer.text, answer.warning) == (True, "Reply to a post with a content warning")
    said = repr([*local.posts("geoparsingbot"), *local.posts("mapbot")]).lower()
    assert ("pills" in said, "carl" in said) == (False, False)


def test_a_place_name_carries_no_signs_of_the_members():
    [place] = MemberPlaceReader(open_geoparser(None)).meanings("U💩$S☠A", "fr")
    assert not set(place.name) & set("💩$☠")


def test_a_private_objection_stays_private_and_only_our_moderator_decides(local):
    set_up(local)
    local.post("bob", "A fire in Rome #mapthis", lang="en")
    local.run()
    [geopulse] = local.posts("geoparsingbot")
    local.post("anna", f"{BOT} wrong, it is Vevey. My secret!", parent=geopulse.id, visibility="direct")
    local.run()
    for impostor in ("mod@elsewhere.example", "mod2", "anna"):
        local.post(impostor, f"{BOT} approve", parent=geopulse.id)
    local.post("mod", f"{BOT} reject", parent=geopulse.id)
    local.run()
    posts = local.posts("geoparsingbot")
    assert (local.places(), posts[-1].text.startswith("@mod Not approved")) == (["Rome"], True)
    assert {each.visibility for each in posts if "Vevey" in each.text} == {"direct"}
    assert not any("secret" in each.text.lower() for each in posts)


def test_a_pasted_example_works_and_bots_without_their_flag_do_not_talk(local, monkeypatch):
    monkeypatch.setattr(LocalPlatform, "set_profile", lambda *_, **__: None)
    set_up(local)
    asked = [local.post("anna", f"{bot} help") for bot in (BOT, "@mapbot")]
    local.run()
    [help_answer] = answers(local, asked[0])
    _, question, _, mapping, _ = help_answer.text.replace("• ", "").splitlines()[:5]
    pasted = local.post(
        "anna", f"{BOT} @mapbot {question}", parent=help_answer.id
    )  # as an app starts a reply
    tagged = local.post("anna", f"A fire in Rome {mapping.split()[0]}")
    local.run()
    assert "within 10 km of Geneva" in answers(local, pasted)[0].text
    assert local.places() == ["Rome"]
    parents = [each.parent for bot in ("geoparsingbot", "mapbot") for each in local.posts(bot)]
    assert sorted(parents) == sorted([*asked, pasted, tagged])


def test_the_cap_holds_for_tags_that_are_edited_in_backwards(replica):
    set_up(replica, per_member=2)
    posts = [replica.post("anna", "A fire in Rome", lang="en") for _ in range(4)]
    for post in reversed(posts):
        replica.edit("anna", post, "A fire in Rome #mapthis", lang="en")
    replica.run("geoparsing")
    assert len(replica.posts("geoparsingbot")) == 2


def test_a_damaged_passage_is_cited_and_not_quoted(local):
    set_up(local, {"as": "passages"}, follow=["news"])
    text = "A fire broke out in Morges, and tlie wh0le h^rbour w;is l«st iu tbe fl■mes."
    local.notes({"id": 1, "text": text, "lang": "en", "publication": "The Times"})
    asked = local.post("anna", "@mapbot Morges", lang="en")
    local.run()
    [answer] = answers(local, asked)
    assert ("1 post" in answer.text, "— The Times" in answer.text, "fire" in answer.text) == (
        True,
        True,
        False,
    )


def test_a_member_with_a_remote_moderators_name_decides_nothing(replica):
    set_up(replica, moderators=["mod@elsewhere.example"])
    replica.post("bob", "A fire in Rome #mapthis", lang="en")
    replica.run("geoparsing")
    [geopulse] = replica.posts("geoparsingbot")
    for member, text in {"anna": "wrong", "mod": "approve"}.items():
        replica.post(member, f"{BOT} {text}", parent=geopulse.id)
    replica.run()
    assert replica.places() == ["Rome"]
