pytest_plugins = [
    "tests.support.browser",
    "tests.support.embedder",
    "tests.support.handlers",
    "tests.support.llama",
    "tests.support.servers",
    "tests.support.site",
    "tests.support.store",
    "tests.support.terminal",
    "tests.support.web",
]
