"""The corpus reader and scorer, and the commands behind `project.yml`."""
