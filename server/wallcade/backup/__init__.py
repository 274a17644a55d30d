"""The download of the whole data folder."""
