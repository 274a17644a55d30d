"""Reading users' pictures, and the side process in which slow work on them is done."""
