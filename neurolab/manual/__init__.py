"""The pages of `docs` as searchable HTML, for the Help window and the static site."""
