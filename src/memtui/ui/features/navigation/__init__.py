"""Moving around, selecting, filtering and help. It may import every other feature."""
