import os

# Some hundreds of processes start in these tests: they need not each compile the package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
