"""IngestBot: posts documents as pulses, under each source's account."""
