"""Ashdeck's rules again, in Python. They read the same spec.json, which must give a `drawOrder`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

SPEC = json.loads((Path(__file__).parent.parent / "spec.json").read_text())
CARDS = SPEC["cards"]


class State(NamedTuple):
    turn: int
    energy: int
    player_hp: int
    enemy_hp: int
    block: int
    draw: tuple[str, ...]
    hand: tuple[str, ...]
    played: tuple[str, ...] = ()
    dealt: int = 0
    over: bool = False
    won: bool = False


def initial() -> State:
    deck, size = tuple(SPEC["drawOrder"]), SPEC["handSize"]
    return State(1, SPEC["energyMax"], SPEC["playerHp"], SPEC["enemyHp"], 0, deck[size:], deck[:size])


def actions(state: State) -> list[str]:
    """`p<i>` plays hand card `i`, and `e` ends the turn."""
    return [*(f"p{slot}" for slot, name in enumerate(state.hand) if CARDS[name]["cost"] <= state.energy), "e"]


def apply(state: State, action: str) -> State:
    return end_turn(state) if action == "e" else play_card(state, int(action[1:]))


def play_card(state: State, slot: int) -> State:
    name = state.hand[slot]
    card = CARDS[name]
    damage = min(card["damage"], state.enemy_hp)
    won = damage == state.enemy_hp
    return state._replace(
        energy=state.energy - card["cost"],
        hand=state.hand[:slot] + state.hand[slot + 1 :],
        played=(*state.played, name),
        block=state.block + card["block"],
        enemy_hp=state.enemy_hp - damage,
        dealt=state.dealt + damage,
        won=won,
        over=won,
    )


def end_turn(state: State) -> State:
    player_hp = max(0, state.player_hp - max(0, SPEC["enemyAttack"] - state.block))
    if player_hp == 0 or state.turn == SPEC["turnLimit"]:
        return state._replace(player_hp=player_hp, block=0, over=True)
    drawn = SPEC["handSize"] - len(state.hand)
    return state._replace(
        player_hp=player_hp,
        block=0,
        turn=state.turn + 1,
        energy=SPEC["energyMax"],
        hand=state.hand + state.draw[:drawn],
        draw=state.draw[drawn:],
    )


def outcome(state: State) -> str | None:
    if not state.over:
        return None
    return "won" if state.won else "lost"


def view(state: State) -> dict[str, object]:
    return {
        "turn": state.turn,
        "energy": state.energy,
        "playerHp": state.player_hp,
        "enemyHp": state.enemy_hp,
        "block": state.block,
        "hand": state.hand,
        "played": len(state.played),
        "dealt": state.dealt,
        "over": state.over,
        "won": state.won,
        "cardCount": len(state.draw) + len(state.hand) + len(state.played),
    }
