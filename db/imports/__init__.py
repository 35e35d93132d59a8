"""Importing places: read a source, say where each place lies, merge what is there twice, and index it."""
