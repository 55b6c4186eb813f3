import pytest

from splitter.store import schema, tables
from tests.support.store import Store

DEFINITIONS = """
    select table_name::text,
        concat_ws(' ', column_name, data_type, collation_name, is_nullable, column_default, is_identity)
    from information_schema.columns where table_schema = :schema
    union all
    select relname, conname || ' ' || replace(pg_get_constraintdef(pg_constraint.oid), :schema || '.', '')
    from pg_constraint join pg_class on pg_class.oid = conrelid where cast(connamespace as regnamespace)::text = :schema
    union all
    select tablename, replace(indexdef, :schema || '.', '') from pg_indexes where schemaname = :schema
"""


async def test_the_migrations_make_the_tables_as_defined(store):
    await store.sql("create schema defined")
    async with store.engine.connect() as connection:
        await connection.execution_options(schema_translate_map={None: "defined"})
        await connection.run_sync(tables.metadata.create_all)
    migrated, defined = [set(await store.sql(DEFINITIONS, schema=name)) for name in ("public", "defined")]
    assert {row for row in migrated if row[0] != "alembic_version"} == defined
    assert {row[0] for row in defined} == set(tables.metadata.tables)


async def test_a_database_from_a_later_release_is_refused(store):
    await store.sql("update alembic_version set version_num = '9999'")
    with pytest.raises(schema.MigrationError, match="later release"):
        await schema.migrate(store)


async def test_a_database_that_cannot_hold_chinese_is_refused(store, database_url, namespace):
    await store.sql(f"create database {namespace}latin template template0 encoding LATIN1 locale 'C'")
    async with Store(database_url.replace(namespace, f"{namespace}latin")) as latin:
        with pytest.raises(schema.MigrationError, match="LATIN1"):
            await schema.migrate(latin)
    await store.sql(f"drop database {namespace}latin with (force)")
