"""The data folder: its lock, its files, the database and the backup."""
