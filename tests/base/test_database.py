from contextlib import closing

from habitude_base.database import Database
from habitude_base.files import MIB


def test_the_log_shrinks_again_after_a_large_transaction(tmp_path):
    with closing(Database(tmp_path / "db", ["CREATE TABLE blobs (content)"])) as database:
        for size in (12 * MIB, 1):
            database.rows("INSERT INTO blobs VALUES (zeroblob(?))", (size,))
        assert (tmp_path / "db-wal").stat().st_size <= 8 * MIB
