"""Shows what another program sends by DDP, Art-Net or sACN, while nobody plays."""
