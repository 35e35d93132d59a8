"""The static site: page, data files and search index."""
