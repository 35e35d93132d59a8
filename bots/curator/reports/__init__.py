"""What `pulsemap report` tells of a collection."""
