"""The programming languages that a `format`, a file extension or a media type can name."""

_LABELS = {
    "python": "py pyi pyw text/x-python application/x-python",
    "javascript": "js mjs cjs jsx text/javascript application/javascript",
    "typescript": "ts mts cts application/typescript",
    "tsx": "",
    "java": "text/x-java text/x-java-source",
    "go": "golang text/x-go",
    "rust": "rs text/x-rust",
    "c": "h text/x-c text/x-csrc",
    "cpp": "c++ cc cxx hpp hh hxx text/x-c++src",
    "csharp": "cs c#",
    "kotlin": "kt kts",
    "scala": "",
    "swift": "",
    "dart": "",
    "ruby": "rb",
    "php": "",
    "perl": "pl pm",
    "lua": "",
    "r": "",
    "shell": "sh bash zsh application/x-sh",
    "powershell": "ps1",
    "sql": "application/sql",
    "css": "scss less text/css",
    "vue": "",
    "protobuf": "proto",
    "yaml": "yml application/yaml",
    "toml": "application/toml",
}

LANGUAGES = {label: language for language, labels in _LABELS.items() for label in (language, *labels.split())}
