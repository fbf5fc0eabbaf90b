"""The file that holds a whole lesson, and the pictures and data inside it."""
