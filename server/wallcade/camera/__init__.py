"""The camera view's photo and poster."""
