"""Everything about replays.

feature.py      connects the rest to the wall, and serves the routes
messages.py     the bodies of the routes

Recording:
recorder.py     turns the wall's ticks into a file for each round
replay_file.py  the format, and reading it
archive.py      the folder of files, and its budget
erasing.py      takes an erased visitor out of the files

Watching:
clips.py        censors a replay, and renders it as a clip or a GIF
gif.py          encodes frames as a GIF
library.py      finds replays, and limits and caches the rendering
playback.py     plays a clip on the live wall, where `arcade/playback.py` draws it

`wallcade replay`:
command.py      lists replays, writes one as a GIF, reruns it or plays it
server.py       plays one to the displays while no wall is running
"""
