"""The languages, a file each, and the checks of what visitors type."""
