"""SQLite files that know their format version and bring themselves up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from habitude_base.errors import HabitudeError, StorageError

_PATIENCE_SECONDS = 30
_LONGEST_LOG = 8 << 20
"""Twice its usual size. Otherwise the log stays as large as the largest transaction made it."""


class Database:
    """One connection, in write-ahead mode so that readers and the writer never wait for each other.

    `migrations[n]` is the script that takes format n to n + 1. Released scripts never change.
    """

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        with self.explained():
            # SQLite gives its side files the mode of the main one.
            if not path.exists():
                path.touch(mode=0o600)
            self.connection = sqlite3.connect(
                path, timeout=_PATIENCE_SECONDS, autocommit=True, check_same_thread=False
            )
        try:
            with self.explained():
                self.connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; "
                    f"PRAGMA journal_size_limit = {_LONGEST_LOG}"
                )
                self._migrate(migrations)
        except BaseException:
            self.connection.close()
            raise

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a full disk, a damaged file and the like into one line that names the file."""
        try:
            yield
        except sqlite3.IntegrityError, sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise StorageError(f"Cannot use {self.path}: {error}.") from error

    def rows(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.explained():
            return self.connection.execute(query, parameters).fetchall()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Queries that all see the same moment."""
        with self._transaction("BEGIN"):
            yield self.connection

    @contextmanager
    def writing(self, *, synced: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. It outlives the process; `synced` makes it outlive a power cut too."""
        if synced:
            self.connection.execute("PRAGMA synchronous = FULL")
        try:
            with self._transaction("BEGIN IMMEDIATE"):
                yield self.connection
        finally:
            if synced:
                self.connection.execute("PRAGMA synchronous = NORMAL")

    def is_busy(self) -> bool:
        """Whether `writing` would have to wait for another connection just now."""
        self.rows("PRAGMA busy_timeout = 0")
        try:
            self.connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        finally:
            self.rows(f"PRAGMA busy_timeout = {1000 * _PATIENCE_SECONDS}")
        return False

    def erase_log(self) -> None:
        """Leave no copy of deleted rows in the write-ahead log."""
        with self.explained():
            self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self.explained():
            self.connection.execute(begin)
            try:
                yield
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")

    def _version(self) -> int:
        return int(self.connection.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        if self._version() > len(migrations):
            raise HabitudeError(f"{self.path} was written by a newer habitude. Upgrade to open it.")
        if self._version() < len(migrations):
            with self.writing(synced=True) as connection:
                # Asked again under the lock: another process may have been quicker.
                for script in migrations[self._version() :]:
                    connection.executescript(script)
                connection.execute(f"PRAGMA user_version = {len(migrations)}")
