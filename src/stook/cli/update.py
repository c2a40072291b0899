import stook
from stook.cli.options import Folder, Id, Inputs, Json, Scheduler, Text, Threads
from stook.cli.output import print_json, print_table, say
from stook.cli.summaries import print_notes, print_tally
from stook.cli.watching import watching


def update(
    folder: Folder,
    inputs: Inputs,
    /,
    *,
    text: Text = (),
    id: Id = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Add documents. Clusters last, and new subjects get new ones."""
    with watching(), stook.edit(folder, threads) as model:
        outcome = model.update(inputs, text=text, id=id, client=scheduler)
    print_notes(outcome.input)
    if json:
        print_json(outcome)
        return
    say(f"Added {outcome.added:,}, replaced {outcome.replaced:,} and skipped {outcome.unchanged:,} unchanged.")
    if outcome.input.records:
        print_tally(outcome.input, "new or changed record")
    trends = {"new": outcome.new, "growing": outcome.growing, "fading": outcome.fading}
    rows = [
        [trend, each.cluster, each.rows, f"{each.share_before:.1%}", f"{each.share_of_update:.1%}", each.label]
        for trend, shifts in trends.items()
        for each in shifts
    ]
    if rows:
        say()
        print_table(["", "cluster", "rows", "share before", "share of update", "label"], rows)
    elif outcome.input.clustered:
        say("No cluster is new, growing or fading.")
