"""Chunks as LangChain documents. `result` comes from the client or from `splitter.split_file`."""

import json

from langchain_core.documents import Document


def to_documents(result, name):
    return [
        Document(
            id=f"{name}:{chunk.id}",  # a chunk's id is unique only within its document
            page_content=chunk.context + chunk.text,
            metadata={  # many stores take only flat values
                "source": name,
                "headings": " > ".join(chunk.headings),
                "pages": json.dumps(chunk.pages),
                "locations": json.dumps(chunk.locations),
            },
        )
        for chunk in result.chunks
    ]
