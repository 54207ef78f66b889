"""A robot that plays any game: it finds a shortest win, or shows that there is none."""
