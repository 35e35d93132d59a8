"""Long texts: the files that they come in, and their division into chapters or a diary's entries."""
