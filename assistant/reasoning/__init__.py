"""Problems that are solved, not looked up: telling them apart, working them out, and doing their sums."""
