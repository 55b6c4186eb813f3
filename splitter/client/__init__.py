"""Send jobs to the service and take their results, from blocking or asynchronous Python."""

from splitter.client.asynchronous import AsyncClient
from splitter.client.blocking import Client
from splitter.client.errors import ClientError
from splitter.jobs.events import Chunk, Progress, Result, ResultPart

__all__ = ["AsyncClient", "Chunk", "Client", "ClientError", "Progress", "Result", "ResultPart"]
