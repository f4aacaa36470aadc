"""What a picture or a clip shows."""

import cv2


def detail(image, box):
    x, y, width, height = box
    face = image[y + height // 4 : y + 3 * height // 4, x + width // 4 : x + 3 * width // 4]
    return cv2.Laplacian(cv2.resize(face, (24, 24), interpolation=cv2.INTER_AREA), cv2.CV_32F).std()


def frames_of(video):
    capture = cv2.VideoCapture(str(video))
    while (frame := capture.read()[1]) is not None:
        yield frame


def is_covered(before, after, box):
    """Whether the middle of a face has lost its eyes, nose and mouth."""
    return detail(after, box) < detail(before, box) / 3


def covered_frames(clip, copy, box):
    pairs = zip(frames_of(clip), frames_of(copy), strict=True)
    return [is_covered(before, after, box) for before, after in pairs]
