"""Digitised newspapers and books. docs/newspapers.md describes the formats and how these modules fit together."""
