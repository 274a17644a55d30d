"""The owner's rulings on visitors, names and scores."""
