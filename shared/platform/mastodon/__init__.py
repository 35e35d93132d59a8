"""A Mastodon server as the platform, through Mastodon.py."""

from shared.platform.mastodon.platform import MastodonPlatform

__all__ = ["MastodonPlatform"]
