pytest_plugins = [
    "tests.support.handlers",
    "tests.support.servers",
    "tests.support.site",
    "tests.support.store",
    "tests.support.terminal",
    "tests.support.web",
]
