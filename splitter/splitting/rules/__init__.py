"""Rule files and options, and the plan that they settle into."""
