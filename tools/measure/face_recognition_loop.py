"""Time face_recognition (dlib) on a video, in the way of its two webcam examples.

The plain one finds and encodes every face of every frame. The faster one takes every other frame,
at a quarter of its width. Both compare each face with the known ones. This prints one line of JSON.
It needs only face_recognition and ffmpeg, so it can run in an environment of its own.

usage: face_recognition_loop.py VIDEO WIDTH HEIGHT
"""

import json
import subprocess
import sys
import time

import face_recognition
import numpy as np

KNOWN = [np.full(128, person / 100) for person in range(6)]
PLAIN_FRAMES_APART = 100  # It is too slow for all of them.


def measure(video: str, width: int, height: int, frames_apart: int) -> dict[str, float]:
    """The time is that of the library alone, without decoding."""
    filters = f"select='not(mod(n,{frames_apart}))',scale={width}:{height}:flags=bilinear"
    command = ["ffmpeg", "-v", "error", "-i", video, "-vf", filters, "-fps_mode", "passthrough"]
    command += ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = subprocess.run(command, check=True, capture_output=True).stdout
    frames = np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 3).copy()
    faces, start = 0, time.monotonic()
    for frame in frames:
        places = face_recognition.face_locations(frame)
        for encoding in face_recognition.face_encodings(frame, places):
            face_recognition.face_distance(KNOWN, encoding)
        faces += len(places)
    return {"fps": len(frames) / (time.monotonic() - start), "faces": faces / len(frames)}


def main(video: str, width: int, height: int) -> None:
    plain = measure(video, width, height, PLAIN_FRAMES_APART)
    faster = measure(video, width // 4, height // 4, 10)
    print(json.dumps({"plain": plain, "faster": faster | {"fps": 2 * faster["fps"]}}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
