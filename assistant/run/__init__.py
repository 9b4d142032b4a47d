"""What a run consists of: its events, its state and its tuning."""
