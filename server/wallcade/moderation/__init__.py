"""The owner's rulings on visitors, names and scores.

feature.py      connects the rest to the wall, and serves the routes
actions.py      turns what the owner asks for into rulings, and undoes them
erasure.py      deletes what is stored about a visitor
rulings.py      the rulings that stand, and what follows from them
ruling_file.py  their two copies on the disk
enforcer.py     applies them to the visitors who are here
directory.py    finds visitors, past and present
messages.py     the bodies of the routes

What is stored is hidden by `wall/censor.py`, which is built from the rulings.
"""
