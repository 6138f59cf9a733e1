"""Turns the "piece" and "effect" lines of the rules into the table that effects.h declares."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Set, Tuple

from rules import Call, Rules

VERBS = {"reads", "sets", "writes", "uploads", "discards", "begins", "continues", "ends"}


@dataclass(frozen=True)
class Operand:
    arg: str = "OPERAND_CONSTANT"
    kind: str = "NONE"
    is_bound: bool = False
    constant: str = "0"

    def row(self) -> str:
        return f"{{{self.arg}, OBJECT_{self.kind}, {int(self.is_bound)}, {self.constant}}}"


@dataclass(frozen=True)
class Effect:
    verb: str
    piece: str
    setter: str
    owner: Operand
    key: Operand
    index: Operand
    count: Operand
    value: Operand

    def row(self) -> str:
        operands = [self.owner, self.key, self.index, self.count, self.value]
        setter = f"CALL_{self.setter}" if self.setter else "0"
        return (f"    {{VERB_{self.verb.upper()}, PIECE_{self.piece.upper()}, {setter}, "
                f"{', '.join(operand.row() for operand in operands)}}},")


def find_operand(call: Call, choices: str) -> Optional[Operand]:
    """The first of the choices that the call has."""
    names = [argument.name for argument in call.arguments]
    objects = [a.name for a in call.arguments if a.object != "NONE" and a.shape == "SCALAR"]
    for choice in choices.split("|"):
        kind, _, word = choice.rpartition("@")
        word = objects[-1] if word == "object" and objects else word
        if word == "return":
            return Operand("OPERAND_RESULT", call.result.object)
        if word in names:
            index = names.index(word)
            return Operand(str(index), kind.upper() or call.arguments[index].object, bool(kind))
        if re.fullmatch(r"(GL_\w+\+?)+|\d+", word):
            return Operand(kind=kind.upper() or "NONE", is_bound=bool(kind), constant=word)
    return None


class Effects:
    def __init__(self, rules: Rules, state_tables: List[str]) -> None:
        self.pieces = {name: dict(field.split("=") for field in fields)
                       for name, *fields in rules.lines["piece"]}
        self.kinds = {rule[len("object:"):] for _, _, rule in rules.lines["arg"]
                      if rule.startswith("object:")}
        self.lines = [(re.compile(pattern), " ".join(words).split(", "))
                      for pattern, *words in rules.lines["effect"]]
        self.setters = {name for path in state_tables for name in
                        re.findall(r"(?:\b|CALL_)(gl[A-Z]\w+)", Path(path).read_text("utf-8"))}

    def _owner(self, call: Call, word: str) -> Optional[Operand]:
        """A bare kind is the object that the call names, or else the one that is bound."""
        if word not in self.kinds:
            return find_operand(call, word or "0")
        named = [a.name for a in call.arguments if a.object == word.upper()]
        return find_operand(call, "|".join(named + [f"{word}@target", f"{word}@0"]))

    def _effect(self, call: Call, text: str) -> Effect:
        verb, place, *words = text.split()
        owner_word, _, piece = place.rpartition(".")
        given = dict(word.split("=") for word in words)
        fields = {**self.pieces.get(piece, {}), **given}
        setter = fields.pop("like", call.name) if piece == "state" else ""
        found = {field: find_operand(call, choices) for field, choices in fields.items()}
        owner = self._owner(call, owner_word)
        if verb not in VERBS or not owner or not set(found) <= {"key", "index", "count", "value"} \
                or not all(found[field] for field in given if field != "like"):
            raise SystemExit(f"rules: the effect '{text}' does not fit {call.name}")
        if (verb, piece) == ("sets", "state") and setter not in self.setters:
            raise SystemExit(f"rules: the state table has no row for {setter}")
        index = None if verb == "reads" else found.get("index")
        return Effect(verb, piece, setter, owner, found.get("key") or Operand(),
                      index or Operand(constant="EVERY_INDEX"),
                      (index and found.get("count")) or Operand(constant="1"),
                      found.get("value") or Operand())

    def of(self, call: Call) -> Tuple[Effect, ...]:
        """For a call under its own name. Stops the build if it is replayed and no rule fits."""
        if {"UNSUPPORTED", "EGL", "GLX"} & set(call.flags):
            return ()
        texts = [text for pattern, listed in self.lines if pattern.fullmatch(call.name)
                 for text in listed] or ["sets state"] * (call.name in self.setters)
        if not texts and not {"NOT_REPLAYED", "CREATES", "DELETES"} & set(call.flags):
            raise SystemExit(f"rules: nothing says what {call.name} does to state. Give it an "
                             "effect rule, or a row in the state table.")
        effects = [self._effect(call, text) for text in texts if text != "none"]
        return tuple(sorted(effects, key=lambda effect: effect.verb != "reads"))


def implied_flags(call: Call, effects: Tuple[Effect, ...]) -> Set[str]:
    """The flags that only sum up effects."""
    pieces = {effect.piece for effect in effects if effect.verb != "discards"}
    if "PSEUDO" in call.flags:
        return set()
    is_action = {"DRAW", "MULTI_DRAW", "DISPATCH", "RASTER"} & set(call.flags)
    uses_buffer = {effect.piece for effect in effects if effect.owner.kind == "BUFFER"}
    orders_memory = any(e.piece == "barrier" and e.key != Operand() for e in effects)
    return {flag for flag, holds in [
        ("TRANSFERS", pieces & {"contents", "mipmaps", "mapping"} and not is_action),
        ("USES_FRAMEBUFFER", "images" in pieces),
        ("READS_BUFFERS", is_action or uses_buffer == {"contents"} or orders_memory),
    ] if holds}


def bits(macro: str, names: Set[str]) -> str:
    return " | ".join(f"{macro}({name.upper()})" for name in sorted(names - {"NONE", "BY_ENUM"})) \
        or "0"


def effect_table(calls: List[Call], effects: Dict[str, Tuple[Effect, ...]]) -> Iterator[str]:
    """`effects` goes by canonical name. Calls with the same effects share their rows."""
    yield '#include "core/api/effects.h"\nconst struct effect_rule effect_rules[] = {'
    starts: Dict[Tuple[Effect, ...], int] = {}
    for listed in effects.values():
        if listed not in starts:
            starts[listed] = sum(map(len, starts))
            yield from (effect.row() for effect in listed)
    yield "};\nconst struct call_effects call_effects[CALL_COUNT] = {"
    for call in calls:
        listed = effects[call.canonical]
        changes = [effect for effect in listed if effect.verb != "reads"]
        changed = {(e.value if e.piece == "binding" else e.owner).kind for e in changes}
        bound = {o.kind for e in listed for o in (e.owner, e.value) if o.is_bound}
        if listed:
            yield (f"    [CALL_{call.name}] = {{{bits('PIECE_BIT', {e.piece for e in changes})}, "
                   f"{bits('KIND_BIT', changed)}, {bits('KIND_BIT', bound)}, {starts[listed]}, "
                   f"{len(listed)}}},")
    yield "};"
