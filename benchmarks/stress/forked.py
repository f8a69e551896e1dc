"""`edgemcp` in a fork of a process that has only imported it. Importing is nearly all that a start costs."""

import multiprocessing
import os
import sys

import edgemcp.cli.serve
import edgemcp.tools
from edgemcp.catalog.collect import collect
from edgemcp.cli.main import main
from tests.support.process import environment

collect(edgemcp.tools)
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__])


class Forked(_CONTEXT.Process):
    """As much of `subprocess.Popen` as the rig uses."""

    def __init__(self, arguments, output, log):
        super().__init__()
        self._arguments, self._files = arguments, (output, log)
        self.start()

    def run(self):
        for name in os.environ.keys() - environment().keys():
            del os.environ[name]
        for number, path in enumerate(self._files, 1):
            os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), number)
        sys.exit(main(self._arguments))

    def poll(self):
        return self.exitcode
