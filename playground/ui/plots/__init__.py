"""One QPainter routine draws every figure, on screen and in exports."""
