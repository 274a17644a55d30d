"""Replays: recording, the archive, clips and GIFs, and playing one on the wall."""
