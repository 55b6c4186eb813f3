"""All SQL.

Every write is one autocommitted statement, so an instance that stalls holds no lock, and every statement is safe to
run twice, since a connection may break after its commit.
"""
