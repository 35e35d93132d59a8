"""How Mastodon 4.5 reads, renders and counts a post's text, written from its documented rules.

It shares no code with the product, so that it can catch the product's mistakes.
"""

from html import escape

import regex

URL = r"https?://[^\s<>\"]*[\w/=#&+~-]"
WORD = r"[\p{L}\p{M}\p{Nd}_]"
TAG = rf"(?<![\p{{L}}\p{{Nd}}=/)])(?P<sign>[#＃])(?P<tag>{WORD}(?:(?:{WORD}|[\u00b7\u30fb\u200c])*{WORD})?)"
MENTION = r"(?<![=/\w])@(?P<user>[a-zA-Z0-9_]+(?:[.-]+[a-zA-Z0-9_]+)*)(?P<domain>@[\w.-]+\w)?"
ENTITY = regex.compile(rf"(?P<url>{URL})|{TAG}|{MENTION}")


def mentions(text):
    """Who would be notified. Mastodon looks inside links too."""
    return [match["user"] for match in regex.finditer(MENTION, text)]


def tags(text):
    return [match["tag"] for match in ENTITY.finditer(text) if match["tag"] and not match["tag"].isdigit()]


def length(text, warning=""):
    def countable(match):
        return "x" * 23 if match["url"] else f"@{match['user']}" if match["user"] else match[0]

    return len(regex.findall(r"\X", warning + ENTITY.sub(countable, text)))


def render(text):
    text = text.strip()
    html, done = "", 0
    for match in ENTITY.finditer(text):
        html += escape(text[done : match.start()]) + _entity(match)
        done = match.end()
    html += escape(text[done:])
    return "".join(f"<p>{paragraph}</p>" for paragraph in regex.split(r"\n\n+", html)).replace("\n", "<br />")


def _entity(match):
    if url := match["url"]:
        prefix = regex.match(r"https?://(www\.)?", url)[0]
        shown, rest = url[len(prefix) :][:30], url[len(prefix) + 30 :]
        return (
            f'<a href="{escape(url)}" target="_blank" rel="nofollow noopener" translate="no">'
            f'<span class="invisible">{prefix}</span><span class="{"ellipsis" if rest else ""}">{escape(shown)}'
            f'</span><span class="invisible">{escape(rest)}</span></a>'
        )
    if user := match["user"]:
        return (
            f'<span class="h-card" translate="no"><a href="https://social.test/@{user}" class="u-url mention">'
            f"@<span>{user}</span></a></span>"
        )
    if match["tag"].isdigit():
        return match[0]
    return (
        f'<a href="https://social.test/tags/{match["tag"]}" class="mention hashtag" rel="tag">'
        f"{match['sign']}<span>{match['tag']}</span></a>"
    )
