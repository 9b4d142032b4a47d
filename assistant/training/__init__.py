"""The `train` extra. Nothing outside this package imports it before a training is asked for."""
