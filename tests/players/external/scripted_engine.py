"""A UCI or XBoard engine that plays the first legal move, and misbehaves as its arguments say."""

import os
import signal
import sys
import time
from pathlib import Path

import chess

protocol, habit = sys.argv[1:3]
board = chess.Board()


def say(text):
    print(text, flush=True)


def first_move():
    if habit == "dies":
        print("assertion failed in search.c", file=sys.stderr, flush=True)
        os._exit(3)
    if habit == "freezes-once" and not Path("frozen").exists():
        Path("frozen").touch()
        time.sleep(600)
    if habit == "silent":
        time.sleep(600)
    while habit == "floods":
        say("info depth 1 score cp 0")
    return "??" if habit == "garbage" else next(iter(board.legal_moves)).uci()


def uci(command, words):
    if command == "uci" and habit != "mute":
        say(f"id name Scripted {os.getpid()}\noption name Style type combo default Calm var Calm var Wild Fire\nuciok")
    elif command == "ucinewgame" and habit == "deaf-after-a-game" and board.move_stack:
        time.sleep(600)
    elif command == "isready":
        say("readyok")
    elif command == "position":
        board.reset()
        for move in words[2:]:
            board.push_uci(move)
    elif command == "go":
        move = first_move()
        say(
            f"info depth 3 score mate -2 nodes 12 pv {move}\ninfo depth 4 score cp 5 lowerbound\ninfo string score cp 1"
        )
        print(os.getpid(), file=sys.stderr, flush=True)
        say(f"bestmove {move}\n" * (2 if habit == "repeats" else 1))


def xboard(command, words):
    if command == "protover":
        say("feature done=0 usermove=1 san=1 ping=1")
        time.sleep(2.5 if habit == "slow" else 0)
        say("feature done=1")
    elif command == "ping":
        say(f"pong {words[0]}")
    elif command == "new":
        board.reset()
    elif command == "usermove":
        board.push_san(words[0])
    elif command == "go" and habit in ("boasts", "resigns"):
        say("1-0 {I am sure}" if habit == "boasts" else "resign")
    elif command == "go":
        say(f"move {board.san_and_push(chess.Move.from_uci(first_move()))}")


signal.signal(signal.SIGTERM, signal.SIG_IGN)
for line in sys.stdin:
    command, *words = line.split()
    if command == "quit":
        time.sleep(600 if habit == "stays" else 0)
        break
    globals()[protocol](command, words)
