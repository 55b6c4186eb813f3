"""Pictures that are too small to hold words."""

import io

ICON_SIDE = 128  # pixels
LINE_HEIGHT = 10  # the least in which a letter can be read


def is_icon(data: bytes) -> bool:
    from PIL import Image

    try:
        size = Image.open(io.BytesIO(data)).size
    except Exception:  # Pillow meets damage with errors of any type
        return False
    return max(size) <= ICON_SIDE or min(size) < LINE_HEIGHT
