"""Charts described as plain shapes, and their export as figures, tables and animations."""
