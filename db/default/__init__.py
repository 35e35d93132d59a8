"""The gazetteer that comes with the install, made from data packages."""
