"""CuratorBot: samples a collection, reports on it, converts it, and posts its story."""
