"""A converter that reads scans and images with Tesseract. `splitter ocr` runs it."""
