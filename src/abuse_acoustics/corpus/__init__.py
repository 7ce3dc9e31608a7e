"""Label tables and folder layouts, read into a list of clips."""
