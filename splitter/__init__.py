"""Cut documents into chunks for search, retrieval and contract review.

import splitter

for chunk in splitter.split_file("contract.pdf", rule="legal").chunks:
    print(chunk.headings, chunk.text)
"""

from splitter.document.errors import SplitError
from splitter.library import split_file, split_text
from splitter.splitting.processors.registry import Processor
from splitter.splitting.result import Chunk, Result
from splitter.version import __version__

__all__ = ["Chunk", "Processor", "Result", "SplitError", "__version__", "split_file", "split_text"]
