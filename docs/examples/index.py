"""A search index in PostgreSQL with pgvector, which Splitter fills and keeps up to date.

    python index.py import FOLDER
    python index.py search "When is the rent due?"
    python index.py update FILE      # after an edit: only the chunks that changed are embedded
    python index.py delete FILE

The service needs slots for `split` and `embed`, and the folder in its ALLOWED_SOURCES. This program needs the same
SPLITTER_AMQP_URL and SPLITTER_EMBEDDER_* variables, and INDEX_DATABASE_URL for the index.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from uuid import uuid4

import asyncpg
import urllib3

from splitter.client import AsyncClient

# `previous` finds its chunks only under the same rule and options.
JOB = {"rule": "heading", "then": [{"task_type": "embed"}]}
OPTIONS = {"max_size": 400, "locations": True}

SCHEMA = """
    create extension if not exists vector;
    create table if not exists chunks (
        file text, id text, text text not null, citation text not null, embedding vector not null,
        primary key (file, id)  -- a chunk's id is unique only within its document
    )
"""


def connect():
    namespace = os.environ.get("SPLITTER_NAMESPACE", "splitter")
    return AsyncClient(os.environ["SPLITTER_AMQP_URL"], "index", namespace=namespace)


async def import_folder(database, name):
    """One message starts a job for each file. Their results come first, and then the batch's own."""
    folder, batch = Path(name).resolve(), uuid4().hex
    async with connect() as client:
        await client.submit(batch, {"folder": folder.as_uri()}, options=OPTIONS, **JOB)
        async for result in client.batch_results(batch):
            if result.batch:
                await store(database, folder / result.job_id.removeprefix(f"{batch}/"), result)
            elif result.output:
                print("imported {succeeded} of {total} files".format(**result.output))
            else:
                report(folder, result)
        await client.forget(batch)  # so that the index has the only copy, and deleting from it is enough


async def update(database, name):
    """A chunk that the index holds comes back with its id and no vector."""
    file, job = Path(name).resolve(), uuid4().hex
    held = [row["id"] for row in await database.fetch("select id from chunks where file = $1", str(file))]
    async with connect() as client:
        await client.submit(job, {"url": file.as_uri()}, options=OPTIONS | {"previous": held}, **JOB)
        async with client.wait(job) as result:
            await store(database, file, result)
        await client.forget(job)


async def store(database, file, result):
    """Makes the file's rows match the result. Doing so twice does no harm, as a result may come twice."""
    if result.status != "succeeded":
        report(file, result)
        return
    name, new = str(file), [chunk for chunk in result.chunks if "embedding" in chunk.extra]
    async with database.transaction():
        await database.execute(
            "delete from chunks where file = $1 and id <> all($2)", name, [chunk.id for chunk in result.chunks]
        )
        await database.executemany(
            "insert into chunks values ($1, $2, $3, '', $4) on conflict (file, id) do update set embedding = $4",
            [(name, chunk.id, chunk.context + chunk.text, json.dumps(chunk.extra["embedding"])) for chunk in new],
        )
        await database.executemany(  # an edit moves the chunks below it
            "update chunks set citation = $3 where file = $1 and id = $2",
            [(name, chunk.id, cite(file, chunk)) for chunk in result.chunks],
        )
    print(f"{file.name}: embedded {len(new)} of {result.chunk_count} chunks")


def cite(file, chunk):
    where = [file.name, *chunk.headings]
    if chunk.pages:
        where.append(f"page {chunk.pages[0]}")
    elif chunk.locations and (lines := chunk.locations[0].get("lines")):
        where.append(f"line {lines[0]}")
    return ", ".join(where)


def report(path, result):
    print(f"{path.name}: {result.error.message if result.error else result.status}", file=sys.stderr)


async def search(database, question):
    reply = urllib3.request(
        "POST",
        os.environ["SPLITTER_EMBEDDER_URL"] + "/embeddings",
        json={"model": os.environ.get("SPLITTER_EMBEDDER_MODEL"), "input": question},
        headers={"Authorization": f"Bearer {os.environ.get('SPLITTER_EMBEDDER_KEY', '')}"},
    )
    vector = json.dumps(reply.json()["data"][0]["embedding"])
    for row in await database.fetch("select citation, text from chunks order by embedding <=> $1 limit 3", vector):
        print(f"[{row['citation']}]\n{row['text']}\n")


async def delete(database, name):
    await database.execute("delete from chunks where file = $1", str(Path(name).resolve()))


async def main(command, argument):
    database = await asyncpg.connect(os.environ["INDEX_DATABASE_URL"])
    try:
        await database.execute(SCHEMA)
        await command(database, argument)
    finally:
        await database.close()


COMMANDS = {"import": import_folder, "search": search, "update": update, "delete": delete}

match sys.argv[1:]:
    case [name, argument] if name in COMMANDS:
        asyncio.run(main(COMMANDS[name], argument))
    case _:
        sys.exit(__doc__)
