"""The shapes that every stage shares."""

from digest.model.digest import Digest, Note, Update, UpdateKind
from digest.model.record import SERVER_NAMES, Arrival, Notice, NoticeKind, Precision, Record, Section, Server, Source
from digest.model.result import Receipt, Result
from digest.model.window import Window

__all__ = [
    "SERVER_NAMES",
    "Arrival",
    "Digest",
    "Note",
    "Notice",
    "NoticeKind",
    "Precision",
    "Receipt",
    "Record",
    "Result",
    "Section",
    "Server",
    "Source",
    "Update",
    "UpdateKind",
    "Window",
]
