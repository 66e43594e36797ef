"""From a baseline to an audited paper, after Jr. AI Scientist (arXiv 2511.04583). Start at `scientist.py`."""
