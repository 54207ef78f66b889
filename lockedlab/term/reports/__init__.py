"""The instructor's pages: a report for each assignment, and the term view."""
