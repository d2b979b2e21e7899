from bot.storage.documents import UnreadableDocument


class UnreadableMatch(UnreadableDocument):
    """A stored match that cannot be decoded or replayed. It is left untouched."""

    def __init__(self, match_id: int) -> None:
        super().__init__(f"match {match_id} cannot be read")
        self.match_id = match_id
