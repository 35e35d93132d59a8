"""What `pulsemap synthesize` makes of a collection for other tools."""
