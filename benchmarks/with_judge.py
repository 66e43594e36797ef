"""`holdsup`, with the judge on. It stands in for the command in a scorer that always passes --offline."""

import sys

from holdsup.cli import main

sys.exit(main([*(argument for argument in sys.argv[1:] if argument != "--offline"), "--judge", "claude"]))
