"""The corpus reader and scorer, and what `project.yml` and `wordalign train` run."""
