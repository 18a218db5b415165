"""What applies to the notebooks as well as to tests/."""

pytest_plugins = ["rerunning"]
