"""The node's end of Socket.IO: its keys, the wall's frames and cues, and the set-up's messages."""
