"""The nodes: pairing, outputs, the wiring quiz and the arrangement of displays."""
