"""`wallgo demo`: the same bot in a simulated Discord, played in the browser."""

import argparse

from bot.commands.lifetime import check_port, offer_in_browser, run_to_end, until_stopped
from bot.devtools.simulation import require_simulator, simulated_settings
from bot.devtools.simulation.scratch import scratch_database
from bot.logs import configure_logging


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    return run_to_end(until_stopped(serve(args.port, open_browser=not args.no_browser)))


async def serve(port: int = 0, *, open_browser: bool = True) -> int:
    require_simulator()
    check_port(port)
    from bot.devtools.demo.preview import demo_page

    # The demo's games stay out of the real database.
    with scratch_database() as (url, _server):
        settings = simulated_settings(url, sweep_seconds=1, warm_up=True)
        configure_logging(settings)
        async with demo_page(settings, port) as page:
            print(f"Play at {page.url}\nCtrl-C stops the demo and forgets its games.", flush=True)
            if open_browser:
                offer_in_browser(page.url)
            await page.keep_time()
    return 0
