"""Builds the student's course as a static JupyterLite site."""
