"""Looking after an installation: backups, diagnosis, the sample's questions and the Space."""
