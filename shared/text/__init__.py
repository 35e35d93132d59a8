"""Plain-text helpers."""
