"""Write and search LanceDB tables for rlhf, which supplies every vector.

The first line of stdin is a JSON request. After a request to write, each
further line is a batch of rows. A search prints a JSON line for each row.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any, cast

# The exit status that bridge.go turns into advice.
NO_PACKAGE = 3

try:
    import lancedb
    import pyarrow as pa
except ImportError as error:
    print(error, file=sys.stderr)
    sys.exit(NO_PACKAGE)

Message = dict[str, Any]

MODEL_KEY = b"rlhf.model"


def schema_of(columns: list[str], model: str, dimensions: int) -> pa.Schema:
    """Describe a table, and mark it with the model that made its vectors."""
    types = {"reward": pa.int64(), "vector": pa.list_(pa.float32(), dimensions)}
    fields = [(name, types.get(name, pa.string())) for name in columns]
    return pa.schema(fields, metadata={MODEL_KEY: model.encode()})


def write(request: Message, batches: Iterator[Message]) -> None:
    """Create the tables in an empty folder, and fill them."""
    database = lancedb.connect(request["dir"])
    schemas = {
        name: schema_of(columns, request["model"], request["dimensions"])
        for name, columns in request["columns"].items()
    }
    tables = {name: database.create_table(name, schema=schemas[name]) for name in schemas}
    for batch in batches:
        name = batch["table"]
        tables[name].add(pa.Table.from_pylist(batch["rows"], schema=schemas[name]))


def search(request: Message) -> None:
    """Print the table's model, and then its rows that are nearest the vector."""
    table = lancedb.connect(request["dir"]).open_table(request["table"])
    model = (table.schema.metadata or {}).get(MODEL_KEY, b"")
    print(json.dumps({"model": model.decode()}))
    builder = table.search(request["vector"], vector_column_name="vector")
    query = cast("lancedb.query.LanceVectorQueryBuilder", builder)
    # Not the cosine: the length of a query's vector is part of its score.
    for row in query.distance_type("dot").limit(request["limit"]).to_list():
        found = {"id": row["id"], "text": row["full_text"], "similarity": 1 - row["_distance"]}
        print(json.dumps(found))


def main() -> None:
    """Serve one request."""
    messages = (json.loads(line) for line in sys.stdin.buffer)
    request = next(messages)
    if request["op"] == "write":
        write(request, messages)
    else:
        search(request)


if __name__ == "__main__":
    main()
