import stook
from stook.cli.options import Folder, Json, Threads, Truth
from stook.cli.output import counted, print_json, print_table, say, warn
from stook.cli.watching import watching


def evaluate(folder: Folder, /, *, truth: Truth = None, threads: Threads = None, json: Json = False) -> None:
    """Score the clusters, against known classes if you have them."""
    with watching():
        found = stook.load(folder, threads).evaluate(truth)
    for note in found.notes:
        warn(f"Note: {note}")
    if json:
        print_json({**found.scores, "scored": found.scored, "clusters": found.clusters, "sections": found.sections})
        return
    if found.scored:
        say(f"Scored {counted(found.scored, 'document')} against their classes.\n")
    if found.scores:
        print_table(["measure", "score"], found.scores.items())
    if found.sections:
        say()
        print_table(["section", "weight", "quality"], found.sections)
    if found.clusters:
        say()
        rows = ([each.cluster, each.scored, each.purity, each.label, each.commonest_class] for each in found.clusters)
        print_table(["cluster", "rows", "purity", "label", "commonest class"], rows)
