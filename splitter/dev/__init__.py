"""A private PostgreSQL and RabbitMQ, for `splitter dev` and the tests."""
