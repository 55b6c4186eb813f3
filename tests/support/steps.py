"""A worker's part in a job, with no instance: the checkpoint and its pages are kept in memory."""

from splitter.handlers.assignment import Assignment, Setup
from splitter.jobs.payload import Payload
from splitter.jobs.results import Content, Envelope
from splitter.splitting.result import plain_chunks
from splitter.workers.outcomes import perform


class Job:
    """Begins with a split's result, and runs one function after another as its later steps."""

    def __init__(self, result):
        self.setup = Setup("one", "", None, [], False, "", 2**20, 2**20, 2**30)
        self.pages, self.written, self.checkpoint, self.runs = {}, 0, None, 0
        self.run(lambda _: Content(*plain_chunks(result), None, result.document))

    def run(self, function, is_last=False, revision=1, timeout_s=300):
        self.runs += 1
        envelope, payload = Envelope("crm", "a", revision, 1, "{}"), Payload(b"{}", None, self.checkpoint)
        assignment = Assignment(
            envelope, self.runs, 0, is_last, False, None, False, False, timeout_s, None, "", payload
        )
        outcome = perform(function, assignment, self.setup, self)
        self.checkpoint = getattr(outcome, "checkpoint", None) or self.checkpoint
        return outcome

    def put_page(self, number, body):
        self.pages[number], self.written = body, self.written + 1

    def get_page(self, number):
        return self.pages.get(number)

    def save_checkpoint(self, checkpoint, pages):
        self.checkpoint, self.pages = checkpoint, {number: self.pages[number] for number in pages}
