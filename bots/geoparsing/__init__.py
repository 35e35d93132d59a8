"""GeoParsingBot: answers the pulses of the accounts that it follows with their places."""
