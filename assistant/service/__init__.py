"""Runs as a service: jobs, sessions, the queue, and each user's workspace."""
