"""What DOCX, PPTX and XLSX share: the package of parts, drawings, charts and equations."""
