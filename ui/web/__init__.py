"""The web server: who may come in, and the routes beside the page."""
