"""What only the front end that has the clubs can say about them."""

from collections.abc import Sequence

from bot.club.pools import Pool
from bot.places import Place


class Directory:
    """This one knows nothing, as in a process without Discord, and so shows nobody a club."""

    async def name_for_member(self, club_id: int, user_id: int) -> str | None:
        """The club's name, if the user is known to be in it now."""
        return None

    async def shuts_out(self, place: Place, user_id: int) -> bool:
        """Whether they are known to have left its club, or to be kept from seeing it."""
        return False

    async def is_timed_out(self, club_id: int, user_id: int) -> bool:
        """Whether the club is known to let them look on, and do nothing."""
        return False

    async def lets_games_start(self, place: Place) -> bool:
        """False if its club's list of places for games is known to leave it out."""
        return True

    async def who_left(self, club_id: int, user_ids: Sequence[int]) -> set[int]:
        """Those who are known not to be in the club."""
        return set()

    async def check(self, pool: Pool, offset: int = 0) -> bool:
        """Take those who have left off the pool's table. False if that could not be asked."""
        return False
