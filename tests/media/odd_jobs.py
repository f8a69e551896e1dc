import os
import time


def first_bytes(source, count):
    yield {"nice": os.nice(0), "pid": os.getpid()}, source.read(count)


def hang(_source):
    time.sleep(60)
    yield {}, b""


def hoard(_source):
    yield {}, bytes(bytearray(200_000_000))


def die(_source):
    os._exit(1)
    yield
