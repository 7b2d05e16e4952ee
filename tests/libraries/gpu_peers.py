#!/usr/bin/env python3
"""Tries gx with peers that only a GPU machine has: NCCL between two processes, and PyTorch."""

import ctypes
import importlib.util
import os
import subprocess
import sys
import time
import unittest
from ctypes import byref, c_uint32, c_uint64, c_void_p
from pathlib import Path

FLOAT32 = 13
ERROR_IO = 10
ERROR_STATE = 11
gx = ctypes.CDLL(os.environ.get("GX_LIBRARY", "build/lib/libgx.so"))
gx.gx_last_error.restype = ctypes.c_char_p


class Buffer(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("type", c_uint32),
        ("context", c_void_p),
        ("address", c_uint64),
        ("host", c_void_p),
        ("array", c_void_p),
        ("length", c_uint64),
        ("shape_and_pitch", c_uint64 * 9),
    )


def blank(**fields):
    return Buffer(struct_size=ctypes.sizeof(Buffer), type=FLOAT32, **fields)


def check(status):
    assert status == 0, gx.gx_last_error()


def open_gpu():
    context = c_void_p()
    return context if gx.gx_context_create(b"cuda:0", byref(context)) == 0 else None


def upload(context, numbers):
    buffer = blank()
    host = (ctypes.c_float * len(numbers))(*numbers)
    check(gx.gx_buffer_alloc(context, FLOAT32, c_uint64(len(numbers)), byref(buffer)))
    source = blank(host=ctypes.addressof(host), length=len(numbers))
    check(gx.gx_buffer_copy(byref(buffer), byref(source), None))
    return buffer


def download(buffer):
    host = (ctypes.c_float * buffer.length)()
    target = blank(host=ctypes.addressof(host), length=buffer.length)
    check(gx.gx_buffer_copy(byref(target), byref(buffer), None))
    return list(host)


def play_rank(scenario, rank, group_id):
    context = open_gpu()
    group = c_void_p()
    started = time.monotonic()
    if scenario == "lonely":
        assert gx.gx_communicator_create(context, group_id, rank, 2, 1500, byref(group)) == ERROR_IO
        assert b"1500 ms" in gx.gx_last_error() and time.monotonic() - started < 15
        return
    check(gx.gx_communicator_create(context, group_id, rank, 2, 12000, byref(group)))
    own, total = upload(context, [rank + 1, 10]), upload(context, [0, 0])
    check(gx.gx_all_reduce(group, byref(total), byref(own), 0, None))
    assert download(total) == [3, 20]

    everyone = upload(context, [0] * 4)
    check(gx.gx_all_gather(group, byref(everyone), byref(own), None))
    assert download(everyone) == [1, 10, 2, 10]
    check(gx.gx_send_receive(group, byref(own), 1 - rank, byref(total), 1 - rank, None))
    assert download(total) == [2 - rank, 10]
    check(gx.gx_broadcast(group, byref(own), 1, None))
    assert download(own) == [2, 10]

    if scenario == "death":
        if rank == 1:
            os._exit(0)
        assert gx.gx_all_reduce(group, byref(total), byref(own), 0, None) == ERROR_IO
        assert gx.gx_broadcast(group, byref(own), 0, None) == ERROR_STATE
        assert download(own) == [2, 10]
    check(gx.gx_communicator_release(group))


def find_nccl():
    """Python's wheel of it, if there is one. Otherwise gx searches."""
    folders = (Path(folder, "nvidia/nccl/lib") for folder in sys.path)
    return next((str(folder) for folder in folders if folder.is_dir()), "")


@unittest.skipUnless(open_gpu(), "It needs a GPU.")
class TwoProcesses(unittest.TestCase):
    def play(self, scenario, ranks):
        os.environ.update(NCCL_SOCKET_IFNAME="lo", NCCL_IB_DISABLE="1", NCCL_RAS_ENABLE="0")
        os.environ.setdefault("GX_NCCL", find_nccl())
        group_id = ctypes.create_string_buffer(128)
        if gx.gx_communicator_make_id(group_id) != 0:
            self.skipTest(gx.gx_last_error().decode().splitlines()[0])
        # NCCL refuses two ranks on one GPU, unless they seem to be on two hosts.
        players = [
            subprocess.Popen(
                [sys.executable, __file__, "--rank", scenario, str(rank), group_id.raw.hex()],
                env={**os.environ, "NCCL_HOSTID": f"rank{rank}"},
            )
            for rank in ranks
        ]
        for player in players:
            self.addCleanup(player.kill)
        self.assertEqual([player.wait(timeout=40) for player in players], [0] * len(ranks))

    def test_every_operation(self):
        self.play("all", [0, 1])

    def test_a_peer_that_never_comes_is_an_error(self):
        self.play("lonely", [0])

    def test_a_peer_that_dies_is_an_error(self):
        self.play("death", [0, 1])


@unittest.skipUnless(
    open_gpu() and importlib.util.find_spec("torch"), "It needs a GPU and PyTorch."
)
class PyTorch(unittest.TestCase):
    def test_a_tensor_goes_there_and_back_in_order_with_no_copy(self):
        import torch

        python = ctypes.pythonapi
        python.PyCapsule_New.restype = ctypes.py_object
        python.PyCapsule_GetPointer.restype = c_void_p
        context = open_gpu()
        buffer = upload(context, [1, 2, 3, 4, 5, 6])
        check(gx.gx_scal(byref(buffer), ctypes.c_double(10), None))
        managed = c_void_p()
        check(gx.gx_dlpack_export(byref(buffer), None, 0, byref(managed)))
        check(gx.gx_free(context, c_uint64(buffer.address)))
        tensor = torch.from_dlpack(python.PyCapsule_New(managed, b"dltensor_versioned", None))
        self.assertEqual(tensor.data_ptr(), buffer.address)

        # gx must wait for the addition, which is held up behind a long kernel.
        tensor += 1
        torch.cuda._sleep(200_000_000)
        tensor += 1
        capsule = ctypes.py_object(torch.utils.dlpack.to_dlpack(tensor.view(2, 3)[:, 1:]))
        managed = c_void_p(python.PyCapsule_GetPointer(capsule, b"dltensor"))
        taken = c_void_p()
        check(gx.gx_dlpack_import(context, managed, FLOAT32, None, 1, byref(taken)))
        python.PyCapsule_SetName(capsule, b"used_dltensor")
        del tensor
        back = blank()
        check(gx.gx_tensor_get_buffer(taken, context, byref(back)))
        self.assertEqual(back.address, buffer.address + 4)
        self.assertEqual(download(back), [22, 32, 52, 62])
        check(gx.gx_synchronize(context))
        check(gx.gx_tensor_release(taken))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rank"]:
        play_rank(sys.argv[2], int(sys.argv[3]), bytes.fromhex(sys.argv[4]))
    else:
        unittest.main()
