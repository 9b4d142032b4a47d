"""Plain text: sentences, terms, names, figures, addresses and translations."""
