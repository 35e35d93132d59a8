"""MapBot: keeps geopulses.json in step with the geopulses of its authors."""
