import asyncio


async def until(condition, seconds=60):
    """Wait for something that another thread or process brings about."""
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
