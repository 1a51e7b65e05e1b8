"""The RFCOMM end of a headset: headset.py FROM TO CHANNEL joins its stdin and stdout to that channel."""
import os
import select
import socket
import sys

source, target, channel = sys.argv[1:]
link = socket.socket(socket.AF_BLUETOOTH, socket.SOCK_STREAM, socket.BTPROTO_RFCOMM)
link.bind((source, 0))
link.connect((target, int(channel)))
while True:
    ready = select.select([0, link.fileno()], [], [])[0][0]
    try:
        data = os.read(ready, 4096)
    except ConnectionError:
        break
    if not data:
        break
    os.write(link.fileno() if ready == 0 else 1, data)
