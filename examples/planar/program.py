"""Serves the externs in lines of JSON: scg worker run --offer networkx/1 -- python3 program.py"""

import json
import sys

from functions import FUNCTIONS

for line in sys.stdin:
    call = json.loads(line)
    try:
        reply = {"value": FUNCTIONS[call["name"]](*call["args"])}
    except (LookupError, TypeError, ValueError) as error:
        reply = {"error": repr(error)}
    print(json.dumps({"id": call["id"], **reply}), flush=True)
