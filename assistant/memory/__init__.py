"""Thinking traces: what past runs leave behind, and what new ones are shown of it."""
