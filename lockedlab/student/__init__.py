"""The student's side: their own folder of notebooks, and the JupyterLab that opens it."""
