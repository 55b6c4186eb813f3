"""One instance of the service. `instance.py` wires it up; a job goes through it in this order:

screening, intake, admission, attempt (on a worker from the pool), relay.
"""
