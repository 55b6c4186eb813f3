"""All of the service's AMQP."""
