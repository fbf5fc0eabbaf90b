"""The dialog in which a lesson is recorded and edited."""
