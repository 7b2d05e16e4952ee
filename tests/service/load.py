#!/usr/bin/env python3
"""Gives the example service rounds of 64 requests at once, of which a quarter hang up.

Usage: load.py COMMAND...      The command starts the service.
"""

import asyncio
import json
import os
import random
import re
import statistics
import sys
from pathlib import Path

CLIENTS = 64
WINDOW = 32
ROUNDS = 4 * WINDOW
WIDTH, HEIGHT = 160, 96
# From the second window of rounds to the last. That is 2 KiB for each request, which has 30 KiB.
MOST_GROWTH = 8 << 20


def blurred(grey):
    def around(centre, length):
        return range(max(centre - 1, 0), min(centre + 2, length))

    rows = [grey[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT)]
    result = bytearray()
    for y in range(HEIGHT):
        near = [rows[row] for row in around(y, HEIGHT)]
        columns = [sum(column) for column in zip(*near, strict=True)]
        for x in range(WIDTH):
            span = around(x, WIDTH)
            result.append(sum(columns[span.start : span.stop]) // (len(span) * len(near)))
    return bytes(result)


class Client:
    def __init__(self, port):
        self.port = port

    async def send(self, target, body=None):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        verb = "GET" if body is None else "POST"
        heading = f"{verb} {target} HTTP/1.0\r\nContent-Length: {len(body or b'')}\r\n\r\n"
        writer.write(heading.encode() + (body or b""))
        await writer.drain()
        return reader, writer

    async def ask(self, target, body=None):
        reader, writer = await self.send(target, body)
        heading, _, content = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return int(heading.split()[1]), content

    async def status(self):
        return json.loads((await self.ask("/status"))[1])


async def one_round(client, pictures):
    target = f"/blur?width={WIDTH}&height={HEIGHT}"
    answered = [asyncio.Event() for _ in pictures]

    async def patient(index):
        grey, expected = pictures[index]
        assert await client.ask(target, grey) == (200, expected), f"Request {index} is wrong."
        answered[index].set()

    # It hangs up once an earlier request is answered, by when its own may be on the device.
    async def impatient(index):
        _, writer = await client.send(target, pictures[index][0])
        await answered[max(index - 5, 0)].wait()
        writer.transport.abort()

    await asyncio.gather(*((impatient if i % 4 == 3 else patient)(i) for i in range(CLIENTS)))


def resident_bytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+) kB", status)[1]) << 10


async def load(service, port):
    client = Client(port)
    greys = [random.Random(seed).randbytes(WIDTH * HEIGHT) for seed in range(CLIENTS)]
    pictures = [(grey, blurred(grey)) for grey in greys]
    sizes = []
    for _ in range(ROUNDS):
        await one_round(client, pictures)
        sizes.append(resident_bytes(service))
    growth = statistics.median_low(sizes[-WINDOW:]) - statistics.median_low(sizes[WINDOW:][:WINDOW])

    # The kernels of cancelled runs may still be running. A leak ends this by the time limit.
    while (status := await client.status())["counters"]["memoryBytes"] != 0:
        await asyncio.sleep(0.01)
    print(
        f"{ROUNDS * CLIENTS} requests, {status['counters']['launches']} launches, "
        f"{status['cancelledRuns']} cancelled on the device; the host grew by {growth >> 10} KiB."
    )
    assert status["cancelledRuns"] > 0
    assert growth < MOST_GROWTH
    assert await client.ask("/health") == (200, b"Healthy")
    assert (await client.ask("/blur?width=2&height=2", b"abc"))[0] == 400


async def main():
    # In 32 MiB, garbage cannot pass for a leak, and a leak of managed memory is soon fatal.
    settings = {
        "DOTNET_GCHeapHardLimit": "2000000",
        "DOTNET_gcServer": "0",
        "DOTNET_TieredCompilation": "0",
    }
    service = await asyncio.create_subprocess_exec(
        *sys.argv[1:],
        "--urls=http://127.0.0.1:0",
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | settings,
    )
    try:
        await service.stdout.readuntil(b"listening on: http://127.0.0.1:")
        port = int(await service.stdout.readline())
        rest = asyncio.create_task(service.stdout.read())
        await asyncio.wait_for(load(service, port), timeout=240)
    finally:
        if service.returncode is None:
            service.terminate()
    assert await service.wait() == 0
    log = (await rest).decode()
    assert "fail:" not in log, log


if __name__ == "__main__":
    asyncio.run(main())
