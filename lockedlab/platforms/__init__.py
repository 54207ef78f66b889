"""Translates the files of learning platforms. Knows nothing of grading or of the game.

`downloads.open_download` and `sheets.read_sheet` pick the platform; each platform's module holds
its file names and its columns.
"""
