"""Has Jupyter execute a notebook, in a kernel of the Python that runs the workflow."""

import os
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

# The kernel lives for seconds, so it needs no history, and its imports make no garbage to collect.
_QUICK_START = [
    "--HistoryManager.enabled=False",
    "--InteractiveShellApp.exec_lines=__import__('gc').disable()",
]


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run each cell in `folder`, but for those that are tagged skip-execution."""
    with tempfile.TemporaryDirectory() as private:
        kernel = AsyncKernelManager(
            # With no folder to search, no `python3` kernel of the user's can stand in for ours.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",  # no port is opened, so kernels that start together cannot collide
            connection_file=str(Path(private, "kernel.json")),
            ip=str(Path(private, "socket")),
        )
        # A user's IPython profile or Matplotlib backend would change what the cells show.
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        environment["IPYTHONDIR"] = private
        client = NotebookClient(
            notebook,
            km=kernel,
            extra_arguments=_QUICK_START,
            record_timing=False,
            shutdown_kernel="immediate",
            resources={"metadata": {"path": str(folder)}},
        )
        client.execute(env=environment, cleanup_kc=True)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        # A warning names this machine's folders, so it goes to the job's log.
        warnings = [output for output in cell.outputs if output.get("name") == "stderr"]
        print(*(warning.text for warning in warnings), sep="", end="")
        cell.outputs = [output for output in cell.outputs if output not in warnings]
