import json
import zipfile

import pytest
from model_samples import METHODS, check_in_step, check_sound, rows
from saved_models import FOLDER, answers

import stook
from stook.model.manifest import FORMAT_VERSION


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_every_format_opens_whole_and_can_still_be_changed(version, method, scratch):
    with zipfile.ZipFile(FOLDER / f"format-{version}.zip") as archive:
        archive.extractall(scratch, [name for name in archive.namelist() if name.startswith(f"{method}/")])
    folder = scratch / method
    with stook.edit(folder) as model:
        assert answers(model) == json.loads((folder / "answers.json").read_text())
        assert model.undo().change.startswith("undid: moved")
        assert model.update(rows(count=2, seed=1)).added == 8
    check_sound(stook.load(folder))
    check_in_step(folder)
