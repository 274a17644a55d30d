"""Rounds, scores, leaderboards, the night's figures and exports."""
