"""Print who is in view. usage: webcam.py [SOURCE]; the default is the first camera."""

import sys

import facetally

with facetally.Engine() as engine:
    for frame in engine.run(sys.argv[1] if len(sys.argv) > 1 else 0):
        print(f"{frame.time:.2f}", *(face.name or face.state for face in frame.faces))
