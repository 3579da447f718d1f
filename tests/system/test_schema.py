"""ops/schema.sql is current, and the source writes each table only where ops/writers.conf says."""

import configparser
import re

from harness import ROOT
from schema import SCHEMA, describe

WRITE = re.compile(r"\b(?:INSERT INTO|MERGE INTO|DELETE FROM|UPDATE|TRUNCATE|COPY)\s+(\w+)")
C_TOKEN = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'\\])+'|"((?:\\.|[^"\\])*)"|([\w;])""", re.S)


def strings_in(source):
    """The string literals of C source, with adjacent ones joined."""
    joined = "".join(" " if code else text for text, code in C_TOKEN.findall(source))
    return joined.replace("\\n", " ")


class Schema:
    def __init__(self):
        text = SCHEMA.read_text()
        self.tables = set(re.findall(r"^CREATE (?:UNLOGGED )?TABLE (\w+)", text, re.M))
        self.views = dict(re.findall(r"^CREATE VIEW (\w+).*?^   FROM \(*(\w+)", text, re.M | re.S))
        functions = r"^CREATE FUNCTION (\w+).*? AS (\$\w*\$)(.*?)\2"
        self.functions = {name: body for name, _, body in re.findall(functions, text, re.M | re.S)}
        self.triggers = re.findall(r"^CREATE TRIGGER .*? ON (\w+) .* FUNCTION (\w+)", text, re.M)

    def written_by(self, sql, callers=()):
        """The tables that `sql` writes: itself, or through views, functions and triggers."""
        tables = {self.views.get(name, name) for name in WRITE.findall(sql)} & self.tables
        called = set(re.findall(r"(\w+)\(", sql)) & set(self.functions)
        called |= {function for table, function in self.triggers if table in tables}
        for name in called - set(callers):
            tables |= self.written_by(self.functions[name], (*callers, name))
        return tables


def declared_writers():
    listed = configparser.ConfigParser()
    listed.read(ROOT / "ops" / "writers.conf")
    writers = {}
    for section in listed.sections():
        folders = set(section.split())
        assert len(folders) == 1 or listed[section].get("why"), f"[{section}] needs a reason"
        for table in listed[section]["tables"].split():
            assert table not in writers, f"{table} is listed twice"
            writers[table] = folders
    return writers


def test_the_schema_file_is_current(deploy):
    assert SCHEMA.read_text() == describe(deploy("--only", "gateway")), "run `make schema`"


def test_each_table_is_written_by_its_declared_writers_and_no_others():
    schema = Schema()
    found = {table: set() for table in schema.tables}
    for folder in [*ROOT.glob("common/*/"), *ROOT.glob("services/*/")]:
        if (folder / "package.json").exists():
            continue
        sql = ";".join(strings_in(path.read_text()) for path in folder.rglob("*.[ch]"))
        for table in schema.written_by(sql):
            found[table].add(str(folder.relative_to(ROOT)))
    assert {table: folders or {"ops/migrations"} for table, folders in found.items()} == (
        declared_writers()
    )


def test_writes_are_seen_however_they_are_spelled():
    source = """/* DELETE FROM lab */ char quote = '"';
        #include "store/db.h"
        run("INSERT INTO "
            "note VALUES (1)"); run("UPDATE open_prompt SET x = 1"); run("SELECT charge(1)");
        run("UPDATE match SET x = 1"); run("SELECT * FROM game FOR UPDATE");"""
    written = Schema().written_by(strings_in(source))
    assert written == {"note", "prompt", "usage", "match", "parked_match"}
