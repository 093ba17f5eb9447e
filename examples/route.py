"""Routes a sentence through a running daemon: python3 route.py "set a timer for ten minutes"."""

import json
import socket
import sys

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect("intentd.sock")
    connection.sendall(json.dumps({"text": sys.argv[1]}).encode() + b"\n")
    reply = json.loads(connection.makefile("rb").readline())

if reply["status"] != "ready":
    sys.exit(f"no call: {reply['status']}")
for call in reply["calls"]:
    print(call["tool"], json.dumps(call["args"], ensure_ascii=False))
