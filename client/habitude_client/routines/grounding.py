"""A domain's actions, applied to the things of a home."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from habitude_base.errors import quoted, unknown
from habitude_client.home.model import Home, Thing
from habitude_client.home.typed import folded
from habitude_client.home.values import OPPOSITE
from habitude_client.routines.pddl import ANYTHING, Domain, Literal, Schema
from habitude_client.routines.quantities import roughly
from habitude_client.routines.routine_file import find_thing
from habitude_client.routines.source import Text
from habitude_client.routines.tasks import Routine
from habitude_client.routines.variables import WORDS, read_value
from habitude_protos.vocabulary import Kind

MOST_FACTS = 200_000
"""In all the actions, once each is applied to all of its things. About a second's work."""
_MOST_ANCESTORS = 20


class Fact(NamedTuple):
    thing: Thing
    value: str
    holds: bool = True


@dataclass(frozen=True, slots=True)
class Instance:
    name: str
    arguments: tuple[str, ...]
    needs: tuple[Fact, ...]
    sets: frozendict[Thing, str]
    possible: bool
    """Whether the facts that never change allow it."""


def ground(domain: Domain, routine: Routine, home: Home) -> list[Instance]:
    grounder, size = _Grounder(domain, routine, home), 0
    for schema in domain.schemas.values():
        count = math.prod(map(len, grounder.choices(schema)))
        size += count * (len(schema.parameters) + len(schema.precondition) + len(schema.effect))
        if size > MOST_FACTS:
            raise schema.name.place.mistake(
                f"{quoted(schema.name.text)} applies in {roughly(count)} ways, which takes the actions past "
                f"{MOST_FACTS:,} facts. Give it fewer parameters, or narrower types"
            )
    return [each for schema in domain.schemas.values() for each in grounder.instances(schema)]


class _Grounder:
    def __init__(self, domain: Domain, routine: Routine, home: Home) -> None:
        self._domain, self._routine, self._home = domain, routine, home
        self._objects = {name.text: name for name, _ in domain.objects}
        self._members = _members(domain, home)
        self._things: dict[str, Thing] = {}
        self._true: defaultdict[str, set[tuple[object, ...]]] = defaultdict(set)
        for fact in domain.facts:
            self._check(fact, set())
            if self._value(fact) or fact.predicate.text == "=" or not fact.holds:
                raise fact.predicate.place.mistake(":init lists only true facts that never change")
            self._true[fact.predicate.text].add(tuple(map(self._identity, fact.terms)))

    def choices(self, schema: Schema) -> list[list[Text]]:
        for name, type in schema.parameters:
            if not name.text.startswith("?"):
                raise name.place.mistake(f"a parameter begins with ?, unlike {quoted(name.text)}")
            if type.text not in self._members:
                raise type.place.mistake(unknown("type", type.text, self._members))
            if not self._members[type.text]:
                raise type.place.mistake(
                    f"nothing has the type {quoted(type.text)}. List it under :constants"
                )
        return [
            [Text(name.place, member) for member in self._members[type.text]]
            for name, type in schema.parameters
        ]

    def instances(self, schema: Schema) -> Iterator[Instance]:
        parameters = [name.text for name, _ in schema.parameters]
        for literal in (*schema.precondition, *schema.effect):
            self._check(literal, set(parameters))
            name = literal.predicate.text
            if not self._value(literal) and (literal in schema.effect or name not in {"=", *self._true}):
                raise literal.predicate.place.mistake(
                    f"no thing shows {quoted(name)}. Say in the routine which value it stands for, as in "
                    "`predicates: {isdown: closed}`, or if it never changes, list it under :init"
                )
        for arguments in product(*self.choices(schema)):
            bound = dict(zip(parameters, arguments, strict=True))
            needs = tuple(self._fact(each, bound) for each in schema.precondition if self._value(each))
            possible = all(self._is_so(each, bound) for each in schema.precondition if not self._value(each))
            # As in STRIPS, what an action adds wins over what it deletes.
            sets = (self._setting(each, bound) for each in sorted(schema.effect, key=lambda each: each.holds))
            names = tuple(each.text for each in arguments)
            yield Instance(schema.name.text, names, needs, frozendict(sets), possible)

    def _check(self, literal: Literal, parameters: set[str]) -> None:
        name, place = literal.predicate.text, literal.predicate.place
        arity = 1 if self._value(literal) else 2 if name == "=" else self._domain.arities.get(name)
        if arity is None:
            known = [*self._domain.arities, *self._routine.predicates, *sorted(WORDS)]
            raise place.mistake(unknown("predicate", name, known))
        if len(literal.terms) != arity:
            raise place.mistake(f"{quoted(name)} takes {arity} names, not {len(literal.terms)}")
        for term in literal.terms:
            if term.text.startswith("?"):
                if term.text not in parameters:
                    raise term.place.mistake(unknown("parameter", term.text, parameters))
            elif term.text not in self._objects:
                self._thing(term)

    def _value(self, literal: Literal) -> Text | None:
        """The value of a thing that a predicate stands for, unless it never changes."""
        name = literal.predicate
        return self._routine.predicates.get(name.text) or (name if name.text in WORDS else None)

    def _thing(self, term: Text) -> Thing:
        if term.text not in self._things:
            declared = self._objects.get(term.text, term)
            self._things[term.text] = find_thing(declared, self._routine.names, self._home)
        return self._things[term.text]

    def _identity(self, term: Text) -> str:
        """The same for a thing's short name and its id."""
        thing = self._routine.names.get(folded(term.text))
        return (thing.id if thing else term.text).lower()

    def _fact(self, literal: Literal, bound: dict[str, Text]) -> Fact:
        [term], value = literal.terms, self._value(literal)
        assert value
        thing = self._thing(bound.get(term.text, term))
        return Fact(thing, read_value(thing, value), literal.holds)

    def _setting(self, literal: Literal, bound: dict[str, Text]) -> tuple[Thing, str]:
        (thing, value, holds), place = self._fact(literal, bound), literal.predicate.place
        if not thing.controllable:
            raise place.mistake(f"{thing.id} cannot be controlled, so no action can change it")
        if not holds and value not in OPPOSITE:
            raise place.mistake(f"say what {thing.id} becomes, rather than that it is not {value}")
        return thing, value if holds else OPPOSITE[value]

    def _is_so(self, literal: Literal, bound: dict[str, Text]) -> bool:
        terms = tuple(self._identity(bound.get(term.text, term)) for term in literal.terms)
        name = literal.predicate.text
        return literal.holds == (terms[0] == terms[1] if name == "=" else terms in self._true[name])


def _members(domain: Domain, home: Home) -> dict[str, list[str]]:
    """The objects of each type. A kind is a type too, unless the domain declares one of that name."""
    parents = {name.text: parent.text for name, parent in domain.types}
    members: dict[str, list[str]] = {type: [] for type in (ANYTHING, *parents, *parents.values())}
    kinds = {kind.value: [each.id for each in home.things if each.kind is kind] for kind in Kind}
    for name, type in domain.objects:
        if type.text not in members and type.text not in kinds:
            raise type.place.mistake(unknown("type", type.text, [*members, *kinds]))
        lineage = {ANYTHING}
        ancestor = type.text
        while ancestor not in lineage:
            if len(lineage) > _MOST_ANCESTORS:
                raise type.place.mistake(f"a type can have {_MOST_ANCESTORS} above it")
            lineage.add(ancestor)
            ancestor = parents.get(ancestor, ANYTHING)
        for each in lineage:
            members.setdefault(each, []).append(name.text)
    return kinds | members
