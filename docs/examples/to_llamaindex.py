"""Chunks as LlamaIndex nodes, since an index would split a `Document` again.

`result` comes from the client or from `splitter.split_file`.
"""

import json

from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode


def to_nodes(result, name):
    return [
        TextNode(
            id_=f"{name}:{chunk.id}",  # a chunk's id is unique only within its document
            text=chunk.context + chunk.text,
            start_char_idx=chunk.start,
            end_char_idx=chunk.end,
            metadata={"pages": json.dumps(chunk.pages), "locations": json.dumps(chunk.locations)},
            excluded_embed_metadata_keys=["pages", "locations"],  # so that what is embedded stays within max_size
            excluded_llm_metadata_keys=["locations"],
            relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id=name)},
        )
        for chunk in result.chunks
    ]
