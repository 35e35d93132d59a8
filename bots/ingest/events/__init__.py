"""Event pulses: from the documents that report an event to one pulse, and its corrections."""
