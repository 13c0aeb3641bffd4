#!/usr/bin/env python3
"""A bot for tilehall. Make it your own by changing choose().

tilehall simulate --bot "python3 bot.py"                  measures it, with no server
python3 bot.py localhost:4321                             plays one game on a server
python3 bot.py localhost:4321 --name ada --contest cs101  plays all its games in a contest
"""

import argparse
import getpass
import json
import os
import socket
import sys
from typing import Any

Message = dict[str, Any]


def choose(state: Message) -> str:
    """Returns one of the letters in state["legal"]. state["board"] has the tiles, row by row."""
    # The first of down, left, right and up that changes the board.
    return next(letter for letter in "sadw" if letter in state["legal"])


# Nothing below this line needs to change.


class Server:
    """A connection that speaks the JSON protocol."""

    def __init__(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        if not port.isdigit():
            raise ValueError("give the server as HOST:PORT, such as localhost:4321")
        self.connection = socket.create_connection((host.strip("[]"), int(port)))
        self.lines = self.connection.makefile("rb")
        self.ask("/json")

    def ask(self, line: str, tolerated_error: str = "") -> Message:
        """Sends a line and returns its reply, passing over events and anything that is not JSON."""
        self.connection.sendall(f"{line}\n".encode())
        for received in self.lines:
            if received.startswith(b"HTTP/"):
                raise ConnectionError("that is the website's port; the game's is usually 4321")
            message: Message = json.loads(received) if received.startswith(b"{") else {"type": "event"}
            if message["type"] == "error" and message["code"] != tolerated_error:
                raise RuntimeError(message["message"])
            if message["type"] != "event":
                return message
        raise ConnectionError("the server closed the connection")

    def sign_in(self, name: str) -> str:
        """Registers the name, or logs in if it is registered. Returns it as the server writes it."""
        password = os.environ.get("TILEHALL_PASSWORD") or getpass.getpass(f"A password for {name}: ")
        hello = self.ask(f"/register {name} {password}", tolerated_error="name_taken")
        if hello["type"] == "error":
            try:
                hello = self.ask(f"/login {name} {password}")
            except RuntimeError as error:
                raise RuntimeError(f"the name {name} is taken, and signing in to it failed: {error}") from error
        return str(hello["name"])

    def finish_game(self, state: Message) -> str:
        while not state["over"]:
            move = choose(state)
            if move not in state["legal"]:
                raise ValueError(f"choose() returned {move!r}, but the legal moves are {state['legal']}")
            state = self.ask(move)
        return f"scored {state['score']} in {state['moves']} moves"


def play_one_game(server: Server) -> None:
    server.ask("/play 2048")  # An account may have been left in a contest, where /new would give a game up.
    result = server.finish_game(server.ask("/new"))
    print(f"{result}, rank {server.ask('/top bots')['you']['rank']}")


def play_contest(server: Server, name: str, contest: str, code: str) -> None:
    """Goes on from where it was, if it has been stopped."""

    def own_row(reply: Message) -> Message:
        return next(row for row in reply["standings"] if row["name"] == name)

    reply = server.ask(f"/contest join {contest} {code}")
    if reply["status"] == "coming":
        return print(f"{name} has entered. Run this again once the contest has started, at {reply['starts']}.")
    for number in range(own_row(reply)["played"], reply["games"]):
        print(f"game {number + 1}: {server.finish_game(server.ask(f'/contest play {contest}'))}")
    row = own_row(server.ask(f"/contest {contest}"))
    print(f"place {row['place']} so far, with a mean of {row['mean']:.1f}")


def answer_simulate() -> None:
    for line in sys.stdin:
        state = json.loads(line)
        if not state["over"]:
            print(choose(state), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("server", nargs="?", help="HOST:PORT; without it, states are read from standard input")
    parser.add_argument("--name", help="the bot's account; the password is asked for, or is in TILEHALL_PASSWORD")
    parser.add_argument("--contest", help="the contest to play in")
    parser.add_argument("--code", default="", help="the code of a private contest")
    arguments = parser.parse_args()
    if arguments.contest and not (arguments.server and arguments.name):
        parser.error("--contest needs a server and --name")
    if not arguments.server:
        if sys.stdin.isatty():
            parser.error("give a server's HOST:PORT, or run this under tilehall simulate --bot")
        return answer_simulate()
    try:
        server = Server(arguments.server)
        name = server.sign_in(arguments.name) if arguments.name else ""
        if arguments.contest:
            play_contest(server, name, arguments.contest, arguments.code)
        else:
            play_one_game(server)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"{arguments.server}: {error}")


if __name__ == "__main__":
    main()
