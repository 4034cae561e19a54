"""Detail on a part's surface: marks, and the openings that closed outlines among them stand for."""
