"""rulegate's client for Python 3.9 and later: call `serve` with the parts of your game.

It needs only the standard library. MIT licence.
"""

from __future__ import annotations

import ast
import collections
import copy
import dataclasses
import dis
import enum
import functools
import hashlib
import inspect
import json
import marshal
import os
import random
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, CoroutineType, FrameType, GeneratorType
from typing import Any, Generic, TypeVar

__all__ = ["ILLEGAL", "serve", "shuffled"]

State = TypeVar("State")
Action = TypeVar("Action")
Item = TypeVar("Item")
Reply = dict[str, Any]

ILLEGAL: Any = object()
"""Return it from `apply` or `play` for a move that turns out not to be legal."""

# rulegate has Python run this file first, by PYTHONPATH. A command that sets that variable itself gets it here.
_STARTUP = os.environ.get("RULEGATE_STARTUP", "")
if "RULEGATE_SEEDED_BY" not in os.environ and os.path.isfile(_STARTUP):
    runpy.run_path(_STARTUP)


def serve(
    *,
    initial: Callable[..., State],
    actions: Callable[[State], Iterable[Action]],
    apply: Callable[[State, Action], State] | None = None,
    play: Callable[[State, Action], object] | None = None,
    clone: Callable[[State], State] | None = copy.deepcopy,
    outcome: Callable[[State], str | None] | None = None,
    view: Callable[[State], object] | None = None,
    key: Callable[[State], object] | None = None,
    label: Callable[[Action, State], str] | None = None,
    player: Callable[[State], object] | None = None,
    chance: Callable[[State, Action], float | None] | None = None,
    reward: Callable[[State, Action, State], float] | None = None,
    never: Mapping[str, Callable[[State], bool]] | None = None,
    sometimes: Mapping[str, Callable[[State], bool]] | None = None,
    always_reachable: Mapping[str, Callable[[State], bool]] | None = None,
    every_step: Mapping[str, Callable[[State, Action, State], bool]] | None = None,
    metrics: Mapping[str, Callable[[State], float]] | None = None,
    covers: Mapping[str, tuple[Iterable[str], Callable[[State, Action, State], Iterable[str] | None]]] | None = None,
    bots: Mapping[str, Callable[[State, list[Action]], Action]] | None = None,
) -> None:
    """Answers rulegate until it closes the input.

    Give `apply`, which returns the next state, or `play`, which changes the game. Games are then copied with `clone`,
    or rebuilt by replay if that is None. `initial` gets the start of a line that has one.
    """
    if (apply is None) == (play is None):
        raise TypeError("Give either `apply` or `play`.")
    if play and not clone and (reward or every_step or covers):
        raise TypeError("`reward`, `every_step` and `covers` see the game before a move, which takes a `clone`.")
    classes = {"never": never, "sometimes": sometimes, "alwaysReachable": always_reachable}
    rules: _Rules[State, Action] = _Rules(
        initial, actions, apply, play, clone, outcome, view, key, label, player, chance, reward,
        {kind: dict(checks) for kind, checks in classes.items() if checks},
        dict(every_step or {}), dict(metrics or {}), dict(covers or {}), dict(bots or {}),
    )  # fmt: skip
    _answer_requests(_Server(rules).answer)


def shuffled(items: Iterable[Item], seed: int | str, name_of: Callable[[Item], str] | None = None) -> list[Item]:
    """A shuffle in which adding or removing an item leaves the others in their order."""
    copies: collections.Counter[str] = collections.Counter()

    def rank(item: Item) -> bytes:
        name = name_of(item) if name_of else item if isinstance(item, str) else _label_json(item)
        copies[name] += 1
        return hashlib.sha256(f"{seed}\n{copies[name]}\n{name}".encode()).digest()

    return sorted(items, key=rank)


@dataclasses.dataclass
class _Rules(Generic[State, Action]):
    initial: Callable[..., State]
    actions: Callable[[State], Iterable[Action]]
    apply: Callable[[State, Action], State] | None
    play: Callable[[State, Action], object] | None
    clone: Callable[[State], State] | None
    outcome: Callable[[State], str | None] | None
    view: Callable[[State], object] | None
    key: Callable[[State], object] | None
    label: Callable[[Action, State], str] | None
    player: Callable[[State], object] | None
    chance: Callable[[State, Action], float | None] | None
    reward: Callable[[State, Action, State], float] | None
    classes: dict[str, dict[str, Callable[[State], bool]]]
    every_step: dict[str, Callable[[State, Action, State], bool]]
    metrics: dict[str, Callable[[State], float]]
    covers: dict[str, tuple[Iterable[str], Callable[[State, Action, State], Iterable[str] | None]]]
    bots: dict[str, Callable[[State, list[Action]], Action]]


def _answer_requests(answer: Callable[[Reply], str]) -> None:
    requests, replies = os.dup(0), os.fdopen(os.dup(1), "wb")
    # Whatever the game prints goes to standard error, and it cannot read a request.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True)
    rest = b""
    while chunk := os.read(requests, 1 << 16):
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            replies.write(answer(json.loads(line)).encode() + b"\n")
        replies.flush()


def _plain(value: Any) -> object:
    """What JSON holds for a value that it does not know."""
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=_label_json)
    if isinstance(value, enum.Flag) and value.name is None:
        return "|".join(str(flag.name) for flag in type(value) if flag and flag in value) or None
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, Iterator):
        return list(value)
    if dataclasses.is_dataclass(value):
        return _fields(value)
    name = type(value).__name__
    raise TypeError(f"a {name} cannot be compared. Give a `view` that returns plain data, with what matters for play")


def _fields(value: Any) -> dict[str, object]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _attributes(value: Any) -> dict[str, object]:
    """Its fields, and what `__post_init__` or a move set beside them, but for the results that a property keeps."""
    others = getattr(value, "__dict__", {}).items()
    kept = functools.cached_property
    own = {name: part for name, part in others if not isinstance(getattr(type(value), name, None), kept)}
    return {**own, **_fields(value)} if dataclasses.is_dataclass(value) else own


def _whole(value: Any) -> object:
    """A view, with what JSON would drop of it: the classes of its parts, and the fields of one that can be iterated."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind in (list, tuple, dict) and _is_builtin(value):
        return value
    if dataclasses.is_dataclass(value) or _has_own_fields(value):
        items = {"(items)": _whole(list(value))} if isinstance(value, (list, tuple)) else {}
        parts = {name: _whole(part) for name, part in _attributes(value).items()}
        return {**parts, **items, "(class)": kind.__qualname__.rpartition("<locals>.")[2]}
    if isinstance(value, enum.Enum) and not isinstance(value, (str, int, float)):
        return f"{kind.__name__}.{_plain(value)}"
    if isinstance(value, dict):
        return {name: _whole(part) for name, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [*map(_whole, value), *([kind.__name__] if hasattr(value, "_fields") else [])]
    if isinstance(value, (set, frozenset)):
        return [part for _, part in sorted(((item, _whole(item)) for item in value), key=_set_order)]
    return value if isinstance(value, (str, int, float)) else _whole(_plain(value))


def _set_order(pair: tuple[object, object]) -> tuple[str, str]:
    return _label_json(pair[0]), _label_json(pair[1])


def _is_builtin(value: Any) -> bool:
    """Whether it holds only Python's own types. marshal tells that far sooner than a walk."""
    try:
        marshal.dumps(value)
    except ValueError:
        return False
    return True


def _has_own_fields(value: object) -> bool:
    """Whether an object that can be iterated holds more than the one collection that it wraps."""
    if isinstance(value, (Mapping, enum.Enum)) or not isinstance(value, Iterable) or hasattr(value, "tolist"):
        return False
    return len(getattr(value, "__dict__", ())) > (0 if isinstance(value, (list, tuple)) else 1)


_SCALARS = {str, int, float, bool, type(None)}
_json = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode
_label_json = json.JSONEncoder(separators=(",", ":"), default=_plain, sort_keys=True).encode


def _code_print(check: object) -> str:
    """A print of a check's own code, in which layout and comments have no part."""

    def steps(code: CodeType) -> list[object]:
        return [(step.opname, operand(step)) for step in dis.get_instructions(code) if step.opname not in _LAYOUT_STEPS]

    def operand(step: dis.Instruction) -> object:
        if isinstance(step.argval, CodeType):
            return steps(step.argval)
        return None if step.opcode in (*dis.hasjrel, *dis.hasjabs) else step.argval

    code = getattr(check, "__code__", None)
    return hashlib.sha256(repr(steps(code) if code else type(check).__name__).encode()).hexdigest()[:16]


_LAYOUT_STEPS = ("NOP", "EXTENDED_ARG")


def _drew_on_load() -> bool:
    if os.environ.get("RULEGATE_SEEDED_BY") != "rulegate":
        return False
    return random.getstate() != random.Random(int(os.environ["RULEGATE_SEED"])).getstate()


def _is_frozen(state: object) -> bool:
    try:
        return isinstance(state, (tuple, str, int)) and isinstance(hash(state), int)
    except TypeError:
        return False


def _truth(name: str, answer: object) -> bool:
    if answer is True or answer is False:
        return answer
    if isinstance(answer, Iterator) or callable(answer) or inspect.isawaitable(answer):
        raise TypeError(f"the check {name!r} returned a {type(answer).__name__}, not True or False")
    return bool(answer)


def _error(error: Exception) -> Reply:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_game_file(frame.filename)]
    place = f", at {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    return {"error": f"{type(error).__name__}: {error}{place}"}


class _Game(Generic[State, Action]):
    """A state that rulegate knows by an id. One that is shared with a copy is never played in place."""

    __slots__ = ("actions", "is_shared", "labels", "state")

    def __init__(self, state: State, actions: list[Action], labels: list[str]) -> None:
        self.state, self.actions, self.labels = state, actions, labels
        self.is_shared = False


class _Luck:
    """Seeds `random` for each move, and tells whether the move drew from it."""

    def __init__(self) -> None:
        self.twin = random.Random()

    def begin(self, seed: int) -> None:
        random.seed(seed)
        self.twin.seed(seed)

    def drew(self) -> bool:
        """Whether it has left its twin behind since `begin`."""
        return random.random() != self.twin.random()


class _Server(Generic[State, Action]):
    def __init__(self, rules: _Rules[State, Action]) -> None:
        self.rules = rules
        self.games: dict[int, _Game[State, Action]] = {}
        self.drew_on_load = _drew_on_load()
        self.luck = _Luck()
        self.coverage = _Coverage()
        self.sees_before = bool(rules.reward or rules.every_step or rules.covers)
        # Seeding costs more than a small move. So until something draws, a batch is played without.
        self.has_drawn = False

    def answer(self, request: Reply) -> str:
        handle = getattr(self, f"op_{request['op']}", None)
        try:
            reply = handle(request) if handle else {"unsupported": True}
            return reply if isinstance(reply, str) else _json(reply)
        except Exception as error:
            return _json(_error(error))

    def op_describe(self, _request: Reply) -> Reply:
        rules = self.rules
        parts = {"outcome": rules.outcome, "player": rules.player, "weights": rules.chance, "reward": rules.reward}
        checks: dict[str, Mapping[str, object]] = {**rules.classes, "everyStep": rules.every_step}
        return {
            "has": [name for name, part in {**parts, "key": rules.key, "drew": True}.items() if part],
            **{kind: list(checks) for kind, checks in rules.classes.items()},
            "everyStep": list(rules.every_step),
            "metrics": list(rules.metrics),
            "bots": list(rules.bots),
            "covers": {name: list(items) for name, (items, _) in rules.covers.items()},
            "code": {kind: {name: _code_print(part) for name, part in parts.items()} for kind, parts in checks.items()},
            "drewOnLoad": self.drew_on_load,
            "wholeView": rules.view is None,
        }

    def op_start(self, request: Reply) -> Reply:
        self.luck.begin(request["seed"])
        start = request["start"]
        state = self.rules.initial() if start is None else self.rules.initial(start)
        reply = self.arrive(request["id"], state)
        reply["drew"] = self.luck.drew()
        self.has_drawn |= reply["drew"]
        return reply

    def op_copy(self, request: Reply) -> Reply:
        if self.rules.play and not self.rules.clone:
            return {"unsupported": True}
        game = self.games[request["to"]] = self.games[request["id"]]
        game.is_shared = True
        return {}

    def op_drop(self, request: Reply) -> Reply:
        for number in request["ids"]:
            self.games.pop(number, None)
        return {}

    def op_play(self, request: Reply) -> Reply | str:
        game = self.games[request["id"]]
        places = [at for at, label in enumerate(game.labels) if label == request["label"]]
        return self.careful_move(game, places[0], request["id"], request["seed"]) if places else {"illegal": True}

    def op_expand(self, request: Reply) -> str:
        game, seed = self.games[request["id"]], request["seed"]
        game.is_shared = True
        if not self.has_drawn:
            before = None if _is_frozen(game.state) else self.shown(game.state)
            try:
                moves = _json([self.move(game, at, to) for at, to in enumerate(request["to"])])
            except Exception:
                moves = ""
            if before is not None and self.shown(game.state) != before:
                # rulegate then starts the engine anew, and plays the moves one by one.
                return _json({"error": "a move changed the state that it was given"})
            self.has_drawn = self.luck.drew()
            if moves and not self.has_drawn:
                return f'{{"moves":{moves}}}'
        replies = (self.careful_move(game, at, to, seed) for at, to in enumerate(request["to"]))
        return f'{{"moves":[{",".join(replies)}]}}'

    def op_bot(self, request: Reply) -> Reply:
        """The bot gets a copy of the game if there can be one, and luck of its own. Its code is no part of play."""
        rules, game = self.rules, self.games[request["id"]]
        luck, tracer = random.getstate(), sys.gettrace()
        sys.settrace(None)
        random.seed(request["seed"])
        try:
            state = rules.clone(game.state) if rules.play and rules.clone else game.state
            offered = [pair for pair in zip(*self.listing(state)) if pair[1] in request["labels"]]
            chosen = rules.bots[request["name"]](state, [action for action, _ in offered])
            labels = (label for action, label in offered if action is chosen or action == chosen)
            return {"label": next(labels, chosen if isinstance(chosen, str) else repr(chosen))}
        finally:
            random.setstate(luck)
            sys.settrace(tracer)

    def op_coverage(self, _request: Reply) -> Reply:
        return self.coverage.take()

    def shown(self, state: State) -> str:
        rules = self.rules
        return _json(_whole(rules.key(state) if rules.key else rules.view(state) if rules.view else state))

    def refusal(self, before: str, state: State) -> Reply:
        """The reply to a move that `play` refused, with the fields that it changed all the same."""
        try:
            after = self.shown(state)
        except Exception:
            return {"illegal": True, "changed": []}
        if after == before:
            return {"illegal": True}
        was, now = json.loads(before), json.loads(after)
        names = {*was, *now} if isinstance(was, dict) and isinstance(now, dict) else ()
        return {"illegal": True, "changed": sorted(name for name in names if was.get(name) != now.get(name))}

    def careful_move(self, game: _Game[State, Action], at: int, to: int, seed: int) -> str:
        """One move, with its own luck, its own error, and a look at the state that it must leave as it was."""
        try:
            before = self.shown(game.state) if game.is_shared or self.rules.apply else None
            self.luck.begin(seed)
            try:
                reply = self.move(game, at, to)
            finally:
                drew = self.luck.drew()
                self.has_drawn |= drew
            if before is not None and self.shown(game.state) != before:
                culprit = "`apply` changed the state" if self.rules.apply else "`clone` shares a part with the game"
                return _json({"error": f"{culprit} that it was given"})
            return _json({**reply, "drew": True} if drew else reply)
        except Exception as error:
            return _json(_error(error))

    def move(self, game: _Game[State, Action], at: int, to: int) -> Reply:
        rules, before, action = self.rules, game.state, game.actions[at]
        result: object
        if rules.apply:
            after = result = rules.apply(before, action)
            if after is None:
                raise TypeError("`apply` returned None, not the next state. For one that changes it, write play=")
        else:
            assert rules.play
            after, own = before, action
            if rules.clone and (game.is_shared or self.sees_before):
                after = rules.clone(before)
                if not isinstance(action, (str, int)):
                    # It may point into the game that listed it.
                    listed, labels = self.listing(after)
                    own = listed[labels.index(game.labels[at])]
            shown = self.shown(before) if after is before else None
            result = rules.play(after, own)
            if result is ILLEGAL:
                return self.refusal(shown or self.shown(before), after)
        if result is ILLEGAL:
            return {"illegal": True}
        if isinstance(result, (GeneratorType, CoroutineType)):
            raise TypeError("the move returned a generator or a coroutine, whose code never runs")
        reply = self.arrive(to, after)
        if rules.reward:
            reply["reward"] = rules.reward(before, action, after)
        if rules.every_step:
            steps = rules.every_step.items()
            reply["everyStep"] = [name for name, holds in steps if not _truth(name, holds(before, action, after))]
        if rules.covers:
            uses = reply["uses"] = {}
            for name, (_, read) in rules.covers.items():
                items = read(before, action, after)
                uses[name] = [items] if isinstance(items, str) else list(items or ())
        return reply

    def listing(self, state: State) -> tuple[list[Action], list[str]]:
        actions, label = list(self.rules.actions(state)), self.rules.label
        if label:
            return actions, [label(action, state) for action in actions]
        return actions, [action if isinstance(action, str) else _label_json(action) for action in actions]

    def arrive(self, number: int, state: State) -> Reply:
        rules = self.rules
        outcome = rules.outcome(state) if rules.outcome else None
        actions, labels = self.listing(state) if outcome is None else ([], [])
        self.games[number] = _Game(state, actions, labels)
        reply = {"actions": labels, "view": _whole(rules.view(state) if rules.view else state), "outcome": outcome}
        if rules.key:
            reply["key"] = _whole(rules.key(state))
        if rules.player and outcome is None:
            reply["player"] = rules.player(state)
        if rules.chance:
            reply["weights"] = [rules.chance(state, action) for action in actions]
        for kind, checks in rules.classes.items():
            reply[kind] = [name for name, holds in checks.items() if _truth(name, holds(state))]
        if rules.metrics:
            reply["metrics"] = {name: read(state) for name, read in rules.metrics.items()}
        return reply


_OWN_FILE = os.path.abspath(__file__)
_LIBRARY = os.path.realpath(sysconfig.get_path("stdlib")) + os.sep


def _is_game_file(path: str) -> bool:
    """Installed packages count, since the engine may be one."""
    if path.startswith("<") or os.path.abspath(path) in (_OWN_FILE, _STARTUP):
        return False
    return "-packages" in path or not os.path.realpath(path).startswith(_LIBRARY)


_read_files: set[str] = set()


def _note_read(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(args[0], str) and args[1] in ("r", "rb") and not args[0].endswith(".pyc"):
        _read_files.add(args[0])


sys.addaudithook(_note_read)


class _Source:
    """A file's lines that can run in play, and its branches: entering a function or an arm, and skipping an `if`."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        # Each line belongs to the innermost statement that holds it, which goes by its first line.
        self.statements: dict[int, int] = {}
        self.arms: dict[int, int] = {}
        self.tests: dict[int, tuple[int, int, int]] = {}
        self.branches = 0
        for node in ast.walk(tree):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self.add_body(node.body)

    def add_body(self, body: list[ast.stmt]) -> None:
        code = [node for node in body if _can_run(node)]
        if code and code[0].lineno not in self.arms:
            self.arms[code[0].lineno] = self.new_branch()
        for node in code:
            last = node.end_lineno or node.lineno
            inner = [getattr(node, part, []) for part in ("body", "orelse", "finalbody")]
            inner += [arm.body for part in ("handlers", "cases") for arm in getattr(node, part, [])]
            bodies = [part for part in inner if part]
            head_end = min([last, *(part[0].lineno - 1 for part in bodies)])
            self.statements.update(dict.fromkeys(range(node.lineno, max(head_end, node.lineno) + 1), node.lineno))
            if isinstance(node, ast.If) and not node.orelse and head_end >= node.lineno:
                self.tests[node.lineno] = (node.lineno, last, self.new_branch())
            if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                for part in bodies:
                    self.add_body(part)

    def new_branch(self) -> int:
        self.branches += 1
        return self.branches - 1

    def ran(self, arcs: Iterable[tuple[int, int]]) -> tuple[list[int], list[int]]:
        """The lines and branches that these steps from line to line stand for. Line 0 is outside the function."""
        starts, branches = set(), set()
        for source, target in arcs:
            starts.add(self.statements.get(target, 0))
            test = self.tests.get(self.statements.get(source, 0))
            if test and not test[0] <= target <= test[1]:
                branches.add(test[2])
        branches.update(self.arms[start] for start in starts if start in self.arms)
        return [line for line, start in self.statements.items() if start in starts], sorted(branches)


def _can_run(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_declaration = isinstance(node, ast.AnnAssign) and node.value is None
    return not (is_text or is_declaration or isinstance(node, (ast.Global, ast.Nonlocal, ast.Pass)))


class _Coverage:
    """Records which lines and branches run, from the first time that it is asked."""

    def __init__(self) -> None:
        self.sources: dict[str, _Source | None] = {}
        self.arcs: dict[str, set[tuple[int, int]] | None] = {}
        self.told: set[str] = set()

    def take(self) -> Reply:
        sys.settrace(None)
        reply: Reply = {"files": {}, "lines": {}, "branches": {}}
        modules = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
        for path in {*_read_files, *filter(None, modules)} - self.told:
            self.told.add(path)
            # Of a package, only the files that play runs are worth parsing.
            if _is_game_file(path) and "-packages" not in path and os.path.isfile(path):
                self.describe(path, reply)
        for path, arcs in self.arcs.items():
            source = arcs and self.describe(path, reply)
            if arcs and source:
                name = os.path.abspath(path)
                reply["lines"][name], reply["branches"][name] = source.ran(arcs)
                arcs.clear()
        sys.settrace(self.trace)
        return reply

    def describe(self, path: str, reply: Reply) -> _Source | None:
        name = os.path.abspath(path)
        if name not in self.sources:
            try:
                source = _Source(name) if name.endswith(".py") else None
            except (OSError, SyntaxError):
                source = None
            self.sources[name] = source
            reply["files"][name] = {"lines": sorted(source.statements), "branches": source.branches} if source else {}
        return self.sources[name]

    def trace(self, frame: FrameType, _event: str, _argument: object) -> Any:
        path = frame.f_code.co_filename
        if path not in self.arcs:
            self.arcs[path] = set() if _is_game_file(path) else None
        arcs = self.arcs[path]
        # A comprehension or a lambda would seem to leave the statement that holds it.
        if arcs is None or frame.f_code.co_name.startswith("<"):
            return None
        add, last = arcs.add, 0

        def on_line(frame: FrameType, event: str, _argument: object) -> Any:
            nonlocal last
            if event != "exception":
                line = frame.f_lineno if event == "line" else 0
                add((last, line))
                last = line
            return on_line

        return on_line
