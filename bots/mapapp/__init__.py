"""MapApp: turns geopulses.json into the site."""
