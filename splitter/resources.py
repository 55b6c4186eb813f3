"""Where the folders that ship beside the code are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries them inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

RULES = _ROOT / "rules"
MIGRATIONS = _ROOT / "migrations"
