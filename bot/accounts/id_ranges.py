"""What a `user_id` stands for. Discord's ids are above 0, and ours count down from there:

- guests, whose ids stay exact as JavaScript numbers;
- former players, each a place in a season that is over, under a number that stands for nobody;
- aliases, each a keyed hash of the id of someone who was forgotten.
"""

GUESTS = 2**52
LOWEST_FORMER = -(2**60)
"""A career's number is added to it."""
HIGHEST_ALIAS = -(2**62)


def is_guest(user_id: int) -> bool:
    return -GUESTS <= user_id < 0


def is_former(user_id: int) -> bool:
    return LOWEST_FORMER <= user_id < -GUESTS


def is_alias(user_id: int) -> bool:
    return user_id <= HIGHEST_ALIAS


def is_forgotten(user_id: int) -> bool:
    return is_former(user_id) or is_alias(user_id)
