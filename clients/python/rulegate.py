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

__all__ = ["ILLEGAL", "Chosen", "choice", "serve", "shuffled"]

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
    seen_by: Callable[[State], Mapping[Any, object]] | None = None,
    reload: Callable[[State], State | None] | None = None,
    undo: Callable[[State], object] | None = None,
    refuses_unlisted: bool = False,
) -> None:
    """Answers rulegate until it closes the input.

    Give `apply`, which returns the next state, or `play`, which changes the game. Games are then copied with `clone`,
    or rebuilt by replay if that is None. `initial` gets the start of a line that has one. Like the move that it takes
    back, `undo` returns a state or changes the game.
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
        seen_by, reload, undo, refuses_unlisted,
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


class Chosen(dict[str, Any]):
    """One value of a choice, as the rules get it to play. `action.value` and `action["value"]` are the same."""

    def __init__(self, name: str, value: Any) -> None:
        super().__init__(name=name, value=value)
        self.name, self.value = name, value


class choice:
    """Moves that differ only in a value. `actions` may list them, and each value is played as a `Chosen`."""

    def __init__(self, kind: str, name: str, **bounds: Any) -> None:
        self.kind, self.name, self.bounds = kind, name, bounds

    def sent(self) -> dict[str, Any]:
        return {name: _whole(bound) for name, bound in self.bounds.items()}

    @staticmethod
    def amount(name: str, min: int, max: int) -> Any:
        """A whole number, both ends included."""
        return choice("amount", name, min=min, max=max)

    @staticmethod
    def subset(name: str, items: Iterable[object], min: int = 0, max: int | None = None) -> Any:
        """A list of some of the items."""
        return choice("subset", name, items=list(items), min=min, max=max)

    @staticmethod
    def split(name: str, total: int, bounds: Mapping[Any, int]) -> Any:
        """A dict of whole numbers, each from 0 to its bound, that add up to `total`."""
        return choice("split", name, total=total, bounds=dict(bounds))


class _Values:
    """Makes a value of a choice, as JSON has it, of the game's own items and keys again."""

    def __init__(self) -> None:
        # For `refuses_unlisted`, which plays values whose items the game no longer offers.
        self.items: dict[str, object] = {}
        self.keys: dict[str, object] = {}

    def remember(self, choices: list[choice]) -> None:
        for one in choices:
            self.keys.update({_key_text(key): key for key in one.bounds.get("bounds", ())})
            for item in one.bounds.get("items", ()):
                if (text := _item_text(_whole(item))) not in self.items and len(self.items) < _MOST_MET:
                    self.items[text] = copy.deepcopy(item)

    def own(self, choices: list[choice], name: str, value: Any) -> Chosen:
        bounds = [one.bounds for one in choices if one.name == name]
        if isinstance(value, dict):
            keys = {**self.keys, **{_key_text(key): key for one in bounds for key in one.get("bounds", ())}}
            return Chosen(name, {keys.get(text, text): count for text, count in value.items()})
        if not isinstance(value, list):
            return Chosen(name, value)
        offered = collections.defaultdict(list)
        for item in (item for one in bounds for item in one.get("items", ())):
            offered[_item_text(_whole(item))].append(item)

        def take(sent: object) -> object:
            text = _item_text(sent)
            return offered[text].pop(0) if offered[text] else copy.deepcopy(self.items.get(text, sent))

        return Chosen(name, [*map(take, value)])


def _item_text(item: object) -> str:
    """The same before and after it was sent, which turns 1.0 into 1."""
    return _label_json(json.loads(_json(item), parse_int=float))


_MOST_MET = 10_000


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
    seen_by: Callable[[State], Mapping[Any, object]] | None
    reload: Callable[[State], State | None] | None
    undo: Callable[[State], object] | None
    refuses_unlisted: bool


def _answer_requests(answer: Callable[[Reply], str]) -> None:
    requests, replies = os.dup(0), os.fdopen(os.dup(1), "wb")
    # Whatever the game prints goes to standard error, and it cannot read a request.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True, encoding="utf-8", errors="backslashreplace")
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
    raise TypeError(f"a {type(value).__name__} cannot be compared")


def _key_text(key: object) -> str:
    """A key as JSON writes it. A tuple or an enum, which JSON refuses, gets a text of its own."""
    if isinstance(key, (str, int, float, type(None))):
        return str(next(iter(json.loads(json.dumps({key: 0})))))
    whole = _whole(key)
    if isinstance(whole, str):
        return whole
    return f"({', '.join(map(_key_text, key))})" if isinstance(key, tuple) else _label_json(whole)


def _sendable(value: Any, path: str) -> object:
    """The slow way to JSON. It takes any key, and says where a value lies that cannot be sent."""
    if isinstance(value, (str, int, float, type(None))):
        return value
    if isinstance(value, (list, tuple)):
        return [_sendable(item, f"{path}[{at}]") for at, item in enumerate(value)]
    try:
        if not isinstance(value, dict):
            inside = _plain(value)
        elif len(named := {_key_text(key): part for key, part in value.items()}) < len(value):
            raise TypeError("two keys have the same text")
    except TypeError as error:
        advice = "Let it hold only plain data, with what matters for play"
        raise TypeError(f"`{path}` cannot be sent: {error}. {advice}") from None
    if not isinstance(value, dict):
        return _sendable(inside, path)
    return {name: _sendable(part, f"{path}.{name}" if path else name) for name, part in named.items()}


def _json(value: object, path: str = "") -> str:
    try:
        return _quick_json(value)
    except TypeError:
        return _quick_json(_sendable(value, path))


def _label_json(value: object) -> str:
    try:
        return _sorted_json(value)
    except TypeError:
        return _sorted_json(_sendable(value, "action"))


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
    try:
        return value if isinstance(value, (str, int, float)) else _whole(_plain(value))
    except TypeError:
        # It fails again when it is sent, and by then its path is known.
        return value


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
_quick_json = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode
_sorted_json = json.JSONEncoder(separators=(",", ":"), default=_plain, sort_keys=True).encode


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


def _runtime() -> Reply:
    return {
        "name": "PyPy" if sys.implementation.name == "pypy" else "Python",
        "version": ".".join(map(str, sys.version_info[:3])),
        "folder": os.path.dirname(os.path.realpath(sys.argv[0])),
        **({"environment": sys.prefix} if sys.prefix != sys.base_prefix else {}),
    }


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

    __slots__ = ("actions", "choices", "is_shared", "labels", "state")

    def __init__(self, state: State, actions: list[Action], labels: list[str], choices: list[choice]) -> None:
        self.state, self.actions, self.labels, self.choices = state, actions, labels, choices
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
        # For `refuses_unlisted`: an action for each label, to be played where it is not listed.
        self.met: dict[str, Action] = {}
        self.values = _Values()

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
        others = {"key": rules.key, "seenBy": rules.seen_by, "reload": rules.reload, "undo": rules.undo}
        flags = {"drew": True, "refusesUnlisted": rules.refuses_unlisted}
        checks: dict[str, Mapping[str, object]] = {**rules.classes, "everyStep": rules.every_step}
        return {
            "has": [name for name, part in {**parts, **others, **flags}.items() if part],
            **{kind: list(checks) for kind, checks in rules.classes.items()},
            "everyStep": list(rules.every_step),
            "metrics": list(rules.metrics),
            "bots": list(rules.bots),
            "covers": {name: list(items) for name, (items, _) in rules.covers.items()},
            "code": {kind: {name: _code_print(part) for name, part in parts.items()} for kind, parts in checks.items()},
            "runtime": _runtime(),
            "drewOnLoad": self.drew_on_load,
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
        label = request["label"]
        action: Any
        if "choice" in request:
            action = self.values.own(game.choices, **request["choice"])
        else:
            action = game.actions[game.labels.index(label)] if label in game.labels else self.unlisted(game, label)
        if action is ILLEGAL or (not (game.labels or game.choices) and list(self.rules.actions(game.state))):
            # The rules list moves after the game's end, so they promise nothing of those.
            return {"illegal": True}
        return self.careful_move(game, action, label, request["id"], request["seed"])

    def unlisted(self, game: _Game[State, Action], label: str) -> Any:
        """The action to try for a label that the game does not list, or ILLEGAL if there is none."""
        rules = self.rules
        is_text = not rules.label and any(isinstance(action, str) for action in self.met.values())
        action: Any = self.met.get(label, label if is_text else ILLEGAL)
        # Under a `label` that goes by the state, it may be a listed move by another name.
        return ILLEGAL if action is ILLEGAL or action in game.actions else copy.deepcopy(action)

    def op_reload(self, request: Reply) -> Reply:
        assert self.rules.reload
        state = self.games[request["id"]].state
        loaded = self.aside(self.rules.reload, state, request["seed"])
        if loaded is state and self.rules.play:
            raise TypeError("`reload` returned the same game again, not a new one")
        return {"illegal": True} if loaded is None else self.arrive(request["id"], loaded)

    def op_undo(self, request: Reply) -> Reply:
        assert self.rules.undo
        state = self.games[request["id"]].state
        result = self.aside(self.rules.undo, state, request["seed"])
        if result is None and self.rules.apply:
            raise TypeError("`undo` returned None, not the state before the move")
        if result is ILLEGAL:
            return {"illegal": True}
        return self.arrive(request["id"], result if self.rules.apply else state)

    def aside(self, part: Callable[[State], object], state: State, seed: int) -> Any:
        """Calls a part that is no move, so that what it draws counts for nothing."""
        self.luck.begin(seed)
        try:
            return part(state)
        finally:
            self.luck.begin(seed)

    def op_expand(self, request: Reply) -> str:
        game, seed = self.games[request["id"]], request["seed"]
        game.is_shared = True
        if not self.has_drawn:
            before = None if _is_frozen(game.state) else self.shown(game.state)
            try:
                moves = _json([self.move(game, *move) for move in zip(game.actions, game.labels, request["to"])])
            except Exception:
                moves = ""
            if before is not None and self.shown(game.state) != before:
                # rulegate then starts the engine anew, and plays the moves one by one.
                return _json({"error": "a move changed the state that it was given"})
            self.has_drawn = self.luck.drew()
            if moves and not self.has_drawn:
                return f'{{"moves":{moves}}}'
        replies = (self.careful_move(game, *move, seed) for move in zip(game.actions, game.labels, request["to"]))
        return f'{{"moves":[{",".join(replies)}]}}'

    def op_bot(self, request: Reply) -> Reply:
        """The bot gets a copy of the game if there can be one, and luck of its own. Its code is no part of play."""
        rules, game = self.rules, self.games[request["id"]]
        luck, tracer = random.getstate(), sys.gettrace()
        sys.settrace(None)
        random.seed(request["seed"])
        try:
            state = rules.clone(game.state) if rules.play and rules.clone else game.state
            *listed, choices = self.listing(state)
            offered: list[Any] = [pair for pair in zip(*listed) if pair[1] in request["labels"]]
            values: list[Any] = [self.values.own(choices, **value) for value in request.get("values", ())]
            chosen = rules.bots[request["name"]](state, [*(action for action, _ in offered), *values])
            if isinstance(chosen, dict) and any(one.name == chosen.get("name") for one in choices):
                return {"choice": _whole(chosen)}
            labels = (label for action, label in offered if action is chosen or action == chosen)
            return {"label": next(labels, chosen if isinstance(chosen, str) else repr(chosen))}
        finally:
            random.setstate(luck)
            sys.settrace(tracer)

    def op_coverage(self, _request: Reply) -> Reply:
        return self.coverage.take()

    def shown(self, state: State) -> str:
        rules = self.rules
        return _json(_whole(rules.key(state) if rules.key else rules.view(state) if rules.view else state), "view")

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

    def careful_move(self, game: _Game[State, Action], action: Action, label: str, to: int, seed: int) -> str:
        """One move, with its own luck, its own error, and a look at the state that it must leave as it was."""
        try:
            before = self.shown(game.state) if game.is_shared or self.rules.apply else None
            self.luck.begin(seed)
            try:
                reply = self.move(game, action, label, to)
            finally:
                drew = self.luck.drew()
                self.has_drawn |= drew
            if before is not None and self.shown(game.state) != before:
                culprit = "`apply` changed the state" if self.rules.apply else "`clone` shares a part with the game"
                return _json({"error": f"{culprit} that it was given"})
            return _json({**reply, "drew": True} if drew else reply)
        except Exception as error:
            return _json(_error(error))

    def move(self, game: _Game[State, Action], action: Action, label: str, to: int) -> Reply:
        rules, before = self.rules, game.state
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
                    own = self.action_on(after, action, label)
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

    def action_on(self, clone: State, action: Any, label: str) -> Any:
        """An action may point into the game that listed it, so a clone must list its own."""
        actions, labels, choices = self.listing(clone)
        if isinstance(action, Chosen):
            return self.values.own(choices, action.name, json.loads(_json(_whole(action.value))))
        return actions[labels.index(label)] if label in labels or not self.rules.refuses_unlisted else action

    def listing(self, state: State) -> tuple[list[Action], list[str], list[choice]]:
        actions, label = list(self.rules.actions(state)), self.rules.label
        choices: list[Any] = [action for action in actions if isinstance(action, choice)]
        if choices:
            actions = [action for action in actions if not isinstance(action, choice)]
        if label:
            return actions, [label(action, state) for action in actions], choices
        return actions, [action if isinstance(action, str) else _label_json(action) for action in actions], choices

    def arrive(self, number: int, state: State) -> Reply:
        rules = self.rules
        outcome = rules.outcome(state) if rules.outcome else None
        actions, labels, choices = self.listing(state) if outcome is None else ([], [], [])
        self.games[number] = _Game(state, actions, labels, choices)
        for action, label in zip(actions, labels) if rules.refuses_unlisted else ():
            if label not in self.met and len(self.met) < _MOST_MET:
                self.met[label] = copy.deepcopy(action)
        reply = {"actions": labels, "view": _whole(rules.view(state) if rules.view else state), "outcome": outcome}
        if choices:
            reply["choices"] = [{"kind": one.kind, "name": one.name, **one.sent()} for one in choices]
            self.values.remember(choices if rules.refuses_unlisted else [])
        if rules.seen_by:
            reply["seenBy"] = _whole(dict(rules.seen_by(state)))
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
