#!/usr/bin/env python3
"""Plays one game of 2048 as a bot: python3 examples/bot.py localhost:4321"""

import json
import socket
import sys
from typing import Any, BinaryIO

Message = dict[str, Any]


def play(host: str, port: int) -> str:
    with socket.create_connection((host, port)) as connection, connection.makefile("rb") as replies:

        def ask(line: str) -> Message:
            connection.sendall(f"{line}\n".encode())
            return next_reply(replies)

        ask("/json")
        state = ask("/new")
        while not state["over"]:
            # The first of down, left, right and up that changes the board.
            for key in "sadw":
                state = ask(key)
                if state["moved"]:
                    break
        rank = ask("/top bots")["you"]["rank"]
        return f"scored {state['score']} in {state['moves']} moves, rank {rank}"


def next_reply(lines: BinaryIO) -> Message:
    """Passes over events, and anything that is not JSON."""
    for line in lines:
        if not line.startswith(b"{"):
            continue
        message: Message = json.loads(line)
        if message["type"] == "error":
            raise RuntimeError(message["message"])
        if message["type"] != "event":
            return message
    raise ConnectionError("the server closed the connection")


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "localhost:4321"
    host, _, port = address.rpartition(":")
    try:
        print(play(host.strip("[]"), int(port)))
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"{address}: {error}")


if __name__ == "__main__":
    main()
