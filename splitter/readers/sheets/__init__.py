"""What XLSX, XLS, ODS and CSV share: how values read, and how a grid of them divides into titles and tables."""
