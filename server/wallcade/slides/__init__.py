"""The owner's slides and logo, and fitting pictures to the wall."""
