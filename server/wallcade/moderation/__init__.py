"""The owner's rulings on visitors, names and scores.

feature.py      connects the rest to the wall, and serves the routes
actions.py      turns what the owner asks for into rulings, and undoes them
erasure.py      deletes what is stored about a visitor
rulings.py      the rulings in force, and the bans and blocked names that follow from them
ruling_file.py  stores two copies of the rulings
enforcer.py     applies the rulings to connected visitors
directory.py    finds visitors, past and present
messages.py     the bodies of the routes

Stored names and scores are hidden by `wall/censor.py`, which is built from the rulings.
"""
