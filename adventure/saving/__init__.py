"""Save codes, and the bookkeeping that lets a game go back to an earlier moment."""
