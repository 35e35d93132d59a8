"""CrawlBot: from a few seed links to a focused web archive of a topic or an event."""
