"""`python -m reelay models get` downloads the networks that `faces`, `follow` and `background` need."""

import sys

from . import Error, get_models

if sys.argv[1:] != ["models", "get"]:
    print("usage: python -m reelay models get", file=sys.stderr)
    sys.exit(2)
try:
    print(f"The models are in {get_models()}")
except Error as error:
    sys.exit(f"reelay: {error}")
