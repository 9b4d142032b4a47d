"""What Leadline keeps on disk: LanceDB for passages and traces, SQLite for everything else."""
