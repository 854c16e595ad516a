"""The search that users write themselves, on the Python Ashdeck. It prints the number of states."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "games" / "ashdeck" / "python"))

import ashdeck

frontier = [ashdeck.initial()]
seen = {json.dumps(ashdeck.view(frontier[0]))}
for state in frontier if len(sys.argv) < 2 else []:
    for action in ashdeck.actions(state) if ashdeck.outcome(state) is None else []:
        after = ashdeck.apply(state, action)
        key = json.dumps(ashdeck.view(after))
        if key not in seen:
            seen.add(key)
            frontier.append(after)
print(len(seen))
