"""One instance of the service. `instance.py` wires it up; a job goes through it in this order:

screening, intake, admission, runs (each on a worker, by the runner), completer, relay.
"""
