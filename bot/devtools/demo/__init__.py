"""`wallgo demo`: the bot in a simulated Discord, played in the browser."""
