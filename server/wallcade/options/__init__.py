"""The options and tables that the owner sets in games."""
