"""Everything that touches the web."""
