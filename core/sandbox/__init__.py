"""Run untrusted code with no network, a clean environment, and no files but those it is given.

sandbox = find_sandbox()
job = Job((sys.executable, "train.py"), folder, readable=(data,), seconds=60)
finished = sandbox.run(job)
with sandbox.start(job) as child:
    child.send(b"request")
    reply = child.receive(seconds=5)
"""

from holdsup.core.sandbox.child import Child, ChildError, Finished
from holdsup.core.sandbox.job import Job, python_folders
from holdsup.core.sandbox.mechanisms import Mechanism, NoSandboxError, Sandbox, find_sandbox

__all__ = [
    "Child",
    "ChildError",
    "Finished",
    "Job",
    "Mechanism",
    "NoSandboxError",
    "Sandbox",
    "find_sandbox",
    "python_folders",
]
