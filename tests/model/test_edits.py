import pytest
from model_samples import check_sound, cluster_about, clusters_by_id, rows, texts

import stook


def outside(model, clusters):
    return [each for each in model.assignments if each.cluster not in clusters]


def ids(edited):
    return [each.id for each in edited.clusters]


def later(model, subject):
    return {each.cluster for each in model.assign(texts(subject, 10, seed=5))}


def test_rename_shows_in_old_and_later_assignments(model):
    garden = cluster_about(model, "garden")
    others = outside(model, [garden])
    model.rename(garden, "  Green\n things ")
    model.rename("green THINGS", "Green Things")
    assert model.assignments[-1].label == model.assign(["compost and weeds"])[0].label == "Green Things"
    assert outside(model, [garden]) == others


def test_merge_keeps_the_first_id_and_catches_later_texts(model):
    garden, login = cluster_about(model, "garden"), cluster_about(model, "login")
    others, label = outside(model, [garden, login]), model.clusters[garden - 1].label
    model.merge(garden, login)
    [merged] = (each for each in model.clusters if each.id in (garden, login))
    assert (merged.id, merged.label, merged.size) == (garden, label, 50)
    assert later(model, "login") == later(model, "garden") == {garden}
    assert outside(model, [garden]) == others
    check_sound(model)


def test_split_finds_the_subjects_inside_and_holds_for_later_texts(model):
    both = [cluster_about(model, "garden"), cluster_about(model, "login")]
    others = outside(model, both)
    model.merge(*both, label="Both")
    assert ids(model.split("Both")) == [5, 6]
    assert later(model, "garden") == {cluster_about(model, "garden")}
    assert later(model, "garden") | later(model, "login") == {5, 6}
    assert [each.groups[-1] for each in model.clusters[-2:]] == ["Both", "Both"]
    assert outside(model, [5, 6]) == others
    check_sound(model)


def test_move_takes_every_copy_now_and_later(model):
    text, garden = rows()[0]["text"], cluster_about(model, "garden")
    model.update([{"id": "copy", "text": text}])
    before = clusters_by_id(model)
    model.move("delivery-0-0", garden)
    assert clusters_by_id(model) == {**before, "delivery-0-0": garden, "copy": garden}
    assert model.assign([text])[0][1:4:2] == (garden, 1.0)
    assert model.explain("copy").pinned


def test_a_move_follows_its_cluster_through_merges_and_splits(model):
    garden, login = cluster_about(model, "garden"), cluster_about(model, "login")
    model.move("delivery-0-0", garden)
    model.merge(login, garden)
    assert model.assignments[0].cluster == login
    parts = ids(model.split(login))
    assert model.assignments[0].cluster in parts


def test_a_cluster_that_moves_have_emptied_remains(model, scratch):
    garden, login = cluster_about(model, "garden"), cluster_about(model, "login")
    model.move([row["id"] for row in rows(["garden"])], login)
    model.save("out")
    assert model.clusters[garden - 1][2::3] == (0, ())
    assert later(model, "garden") == {garden}


def test_an_edit_gives_the_clusters_that_it_made_or_changed(model):
    garden, login = cluster_about(model, "garden"), cluster_about(model, "login")
    assert model.rename(garden, "Green").clusters == [model.cluster_named("green")]
    moved = model.move("garden-0-0", login)
    assert moved.change == f"moved 'garden-0-0' to {login}"
    assert {each.id: each.size for each in moved.clusters} == {garden: 24, login: 26}
    assert ids(model.merge(login, garden)) == [login]
    assert ids(model.undo()) == sorted([garden, login])


def test_ids_are_never_reused_even_after_undo_and_reload(out):
    with stook.edit(out) as model:
        assert ids(model.split(1)) == [5, 6]
        assert model.undo().change == "undid: split 1 into 5, 6"
    assert ids(stook.load(out).split(1)) == [7, 8]


def test_everything_can_be_merged_into_one(model):
    model.merge(1, 2, 3, 4)
    check_sound(model)
    assert model.explain("garden-0-0").second is None
    assert len(model.split(1, 4).clusters) == 4
    assert model.evaluate("topic").scores["nmi"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.rename(9, "Nine"), "no cluster 9"),
        (lambda model: model.rename("Frist", "One"), "Do you mean 1, 'First'"),
        (lambda model: model.rename(2, " "), "1 to 200 characters"),
        (lambda model: model.rename(2, "FIRST"), "already called"),
        (lambda model: model.merge(), "at least two"),
        (lambda model: model.merge(1, "First"), "at least two"),
        (lambda model: model.merge(2, 3, label="First"), "already called"),
        (lambda model: model.split(1, 1), "at least two"),
        (lambda model: model.split(1, 26), "too few different texts"),
        (lambda model: model.move([], 1), "at least one"),
        (lambda model: model.move(["garden-0-0", "nobody"], 1), "No document has the id 'nobody'"),
        (lambda model: model.move("blank", 1), "has no text"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(model, edit, message):
    model.rename(1, "First")
    model.update([{"id": "blank", "text": ""}])
    before = model.state
    with pytest.raises(stook.StookError, match=message):
        edit(model)
    assert model.state is before


def test_a_new_model_has_nothing_to_undo(model):
    with pytest.raises(stook.StookError, match="nothing to undo"):
        model.undo()
