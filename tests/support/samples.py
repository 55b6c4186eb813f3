"""Inputs that several tests of the service use."""

IMAGE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(20)  # enough to be taken for a scan
TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
