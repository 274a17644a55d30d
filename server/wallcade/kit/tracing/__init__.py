"""The geometry behind `paths.py`: outlines of areas, lines through points, and circuits."""
