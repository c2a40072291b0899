from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

import stook
from stook.cli.options import Folder, Json, Threads
from stook.cli.output import clipped, counted, one_line, print_json, print_table, say
from stook.cli.watching import watching

if TYPE_CHECKING:
    from stook.model.duplicates import DuplicateGroup, ServicePair

_IDS_SHOWN, _WIDEST_IDS = 3, 60
_VERBS = {"identical": "matches", "subset": "is inside", "overlap": "overlaps"}


def duplicates(
    folder: Folder,
    /,
    *,
    threshold: float | None = None,
    top: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 30,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """List exact and near duplicates, and services that share their operations.

    Args:
        threshold: How much of their wording near-duplicates share, from 0.3 to 1. The default is 0.8.
        top: How many groups, and how many pairs of services, to show. --json always lists them all.
    """
    with watching():
        found = stook.load(folder, threads).duplicates(threshold)
    if json:
        print_json(found)
        return
    _print_groups(found.groups, top)
    if found.services:
        _print_pairs(found.services, top)
    if max(len(found.groups), len(found.services)) > top:
        say(f"\nThese are the first {top:,}. See more with --top, or all with --json.")


def _print_groups(groups: Sequence["DuplicateGroup"], top: int) -> None:
    if not groups:
        say("No document repeats another's text.")
        return
    exact, spare = sum(each.kind == "exact" for each in groups), sum(len(each.ids) - 1 for each in groups)
    say(f"{counted(len(groups), 'group')} of duplicates: {exact:,} exact and {len(groups) - exact:,} near.")
    say(f"Keeping one of each would drop {counted(spare, 'document')}.\n")
    rows = ([each.kind, len(each.ids), min(each.similarities), _some(each.ids), each.text] for each in groups[:top])
    print_table(["kind", "size", "similarity", "ids", "text"], rows)


def _print_pairs(pairs: Sequence["ServicePair"], top: int) -> None:
    say(f"\n{counted(len(pairs), 'pair')} of services with operations in common.\n")
    rows = (
        [each.relation, len(each.shared), *each.operations, f"{each.ids[0]} {_VERBS[each.relation]} {each.ids[1]}"]
        for each in pairs[:top]
    )
    print_table(["relation", "shared", "first has", "second has", "services"], rows)


def _some(ids: Sequence[str]) -> str:
    return clipped(one_line(", ".join(ids[:_IDS_SHOWN]) + ", …" * (len(ids) > _IDS_SHOWN)), _WIDEST_IDS)
