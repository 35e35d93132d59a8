"""The parts of the reader of WARC and ARC files."""
