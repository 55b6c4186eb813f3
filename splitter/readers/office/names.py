"""XML namespaces, spelled as prefixes of ElementTree's tags."""

_BASE = "http://schemas.openxmlformats.org"

A = f"{{{_BASE}/drawingml/2006/main}}"
C = f"{{{_BASE}/drawingml/2006/chart}}"
DGM = f"{{{_BASE}/drawingml/2006/diagram}}"
M = f"{{{_BASE}/officeDocument/2006/math}}"
MC = f"{{{_BASE}/markup-compatibility/2006}}"
P = f"{{{_BASE}/presentationml/2006/main}}"
R = f"{{{_BASE}/officeDocument/2006/relationships}}"
S = f"{{{_BASE}/spreadsheetml/2006/main}}"
W = f"{{{_BASE}/wordprocessingml/2006/main}}"
XDR = f"{{{_BASE}/drawingml/2006/spreadsheetDrawing}}"
