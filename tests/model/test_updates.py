import pytest
from model_samples import check_sound, cluster_about, clusters_by_id, read_csv, rows, texts, write_csv

import stook
from stook.document import Document
from stook.model.catalogue import Catalogue


def counts(update):
    return update.added, update.replaced, update.unchanged


def test_ids_tell_new_from_changed_from_unchanged(model):
    given = rows()[:10]
    given[3]["text"] = texts("garden", 1, seed=9)[0]
    given[4]["topic"] = "only this cell differs"
    assert counts(model.update([*given, *rows(count=1, seed=1)])) == (4, 2, 8)
    assert [each.id for each in model.assignments] == [row["id"] for row in rows() + rows(count=1, seed=1)]
    assert model.assignments[3].cluster == cluster_about(model, "garden")
    check_sound(model)


def test_the_same_again_is_no_change(model):
    assert counts(model.update(rows())) == (0, 0, 100)
    assert model.summary.changes == ()


def test_row_numbers_never_replace_rows(scratch):
    first = write_csv(scratch / "1.csv", [{"text": text} for text in texts("garden", 9) + texts("space", 9)])
    second = write_csv(scratch / "2.csv", [{"text": text} for text in texts("space", 3, seed=1)])
    model = stook.cluster(first, 2)
    before = model.assignments
    assert counts(model.update(second)) == counts(model.update(second)) == (3, 0, 0)
    assert model.assignments[:18] == before
    assert [each.id for each in model.assignments] == [str(number) for number in range(1, 25)]


def test_an_id_does_not_replace_the_row_of_that_number():
    model = stook.cluster(texts("garden", 9), 1)
    assert counts(model.update([{"id": "1", "text": "late parcel"}])) == (1, 0, 0)


def test_a_path_is_an_id_and_an_unreadable_file_replaces_nothing(scratch):
    for number, text in enumerate(texts("garden", 4)):
        (scratch / f"{number}.txt").write_text(text)
    model = stook.cluster(scratch, 2)
    (scratch / "0.txt").write_text("roses and weeds")
    (scratch / "new.txt").write_text("tulips")
    assert counts(model.update(scratch)) == (1, 1, 3)
    assert counts(model.update([Document("1.txt", problem="locked")])) == (1, 0, 0)
    assert model.assignments[1].status == "ok"


def test_repeated_ids_lose_no_row(model):
    twins = [{"id": "twin", "text": text} for text in ("late parcel", "wrong invoice", "wrong invoice")]
    assert counts(model.update(twins)) == (3, 0, 0)
    assert counts(model.update(twins[::-1])) == (0, 0, 3)
    assert counts(model.update([{"id": "twin", "text": "roses"}])) == (1, 0, 0)


def test_a_text_can_go_and_come_back(model):
    before, row = model.assignments, rows()[0]
    model.update([{**row, "text": ""}])
    assert model.assignments[0].status == "empty"
    model.update([row])
    assert model.assignments == before


def test_a_model_whose_texts_have_all_gone_still_works(model, scratch):
    model.update([{**row, "text": ""} for row in rows()])
    model.save("out")
    check_sound(model)
    with pytest.raises(stook.StookError, match="nothing to score"):
        model.evaluate()
    assert model.search("parcel") == []
    model.update(rows(seed=1))
    assert sum(each.size for each in model.clusters) == 100


def test_new_columns_join_the_table(model, scratch):
    model.update([{"body": "my parcel is at the wrong depot", "region": "north"}])
    model.save("out")
    first, *_, last = read_csv(scratch / "out/assignments.csv")
    assert (first["region"], last["region"], last["text"], last["id"]) == ("", "north", "", "row 101")
    assert int(last["cluster"]) == cluster_about(model, "delivery")


def test_ids_names_and_edits_last(model):
    garden, login = cluster_about(model, "garden"), cluster_about(model, "login")
    model.rename(garden, "Green things")
    model.move("delivery-0-0", login)
    before, labels = clusters_by_id(model), [(each.id, each.label) for each in model.clusters]
    assert model.update(rows(seed=1)).new == []
    assert clusters_by_id(model).items() >= before.items()
    assert [(each.id, each.label) for each in model.clusters] == labels
    assert model.assignments[-1].label == "Green things"


def test_new_words_can_be_searched(model):
    model.update([{"id": "odd", "text": "a zeppelin brought my parcel"}])
    assert model.search("zeppelins")[0].id == "odd"


def test_what_grows_and_fades_is_told(model):
    update = model.update(rows(["garden"], 60, seed=1) + rows(["login", "billing"], 20, seed=1))
    assert [(each.cluster, each.share_before, each.share_of_update) for each in update.growing] == [
        (cluster_about(model, "garden"), 0.25, 0.6)
    ]
    assert [each.cluster for each in update.fading] == [cluster_about(model, "delivery")]


def test_a_new_subject_becomes_a_new_cluster(model):
    before = clusters_by_id(model)
    update = model.update(rows(["space"], 40) + rows(count=5, seed=1))
    assert [each.cluster for each in update.new] == [cluster_about(model, "space")] == [5]
    assert clusters_by_id(model).items() >= before.items()
    assert model.assign(texts("space", 1, seed=2))[0].cluster == 5
    check_sound(model)


def test_an_update_that_fails_changes_nothing(model):
    def failing():
        yield from rows(seed=1)
        raise KeyboardInterrupt

    before = model.state
    with pytest.raises(KeyboardInterrupt):
        model.update(failing())
    with pytest.raises(stook.StookError, match="no documents"):
        model.update([])
    assert model.state is before


def test_rows_that_share_an_id_are_matched_once_each_and_read_once(monkeypatch):
    given = [Document("same", {"text": row["text"]}, {"a": "1", "b": "2"}) for row in rows()]
    model, looked_up = stook.cluster(given, 4), []
    documents = Catalogue.documents
    monkeypatch.setattr(Catalogue, "documents", lambda self, rows: documents(self, looked_up.extend(rows) or rows))
    monkeypatch.setattr("stook.model.reconciling._LOOKED_UP_AT_ONCE", 7)
    reordered = [Document("same", each.fields, {"b": "2", "a": "1"}) for each in given[::-1]]
    assert counts(model.update(reordered)) == (0, 0, 100)
    assert len(looked_up) == 100
    monkeypatch.undo()
    assert counts(model.update([*given, given[0]])) == (1, 0, 100)
