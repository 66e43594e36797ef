"""What a run printed. Logs are slow to read, and count several times towards the limit."""

from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import TextFormat
from holdsup.audit.results.formats.delimited import read_delimited
from holdsup.audit.results.logs import TRANSCRIPT, is_transcript, is_typesetting_log, read_log
from holdsup.core.errors import UnreadFileError


@TextFormat(r"\.log|\.out|\.txt|/stdout|/stderr", cost=4, may_be_prose=True)
def read_printed(text: str, into: Document) -> None:
    if is_transcript(text):
        raise UnreadFileError(TRANSCRIPT, is_remark=True)
    lines = [line for line in text.split("\n", 20)[:20] if line.strip()]
    is_table = len(lines) > 1 and "\t" in lines[0] and len({line.count("\t") for line in lines}) == 1
    if is_table and ":" not in lines[0] and not into.file.endswith((".log", ".out")):
        read_delimited(text, into)
    elif not is_typesetting_log(text):
        read_log(text, into)
