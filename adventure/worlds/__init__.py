"""The worlds that come with the game. Each is a function that builds fresh rooms."""
