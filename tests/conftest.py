pytest_plugins = [
    "tests.support.servers",
    "tests.support.site",
    "tests.support.store",
    "tests.support.terminal",
    "tests.support.web",
]
