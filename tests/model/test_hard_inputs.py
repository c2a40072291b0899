"""Inputs that break other tools."""

import json
import random

import pytest
from model_samples import TICKETS, check_sound, read_csv, rows, texts

import stook
from stook import metrics

WORDS = {
    "chinese": ("", "足球 比赛 球队 冠军 联赛 教练", "股票 市场 银行 投资 基金 利率"),
    "japanese": ("の", "サッカー 試合 選手 優勝 監督 ゴール", "株式 市場 銀行 投資 金利 経済"),
    "thai": ("", "ฟุตบอล นักเตะ แข่งขัน ประตู โค้ช สนาม", "ตลาด หุ้น ธนาคาร ลงทุน ดอกเบี้ย กองทุน"),
    "hindi": (" और ", "क्रिकेट खिलाड़ी मैच टीम कप्तान गेंदबाज़", "बाज़ार शेयर बैंक निवेश कीमत मुनाफ़ा"),
}


def written_in(language):
    chance, (joint, *subjects) = random.Random(0), WORDS[language]
    return [joint.join(chance.sample(words.split(), 4)) for words in subjects for _ in range(20)]


@pytest.mark.parametrize("language", WORDS)
def test_other_scripts_get_real_clusters_and_labels(language):
    model = stook.cluster(written_in(language), 2)
    found = model.assignments
    assert metrics.nmi([0] * 20 + [1] * 20, [each.cluster for each in found]) == pytest.approx(1)
    for assignment, words in zip((found[0], found[-1]), WORDS[language][1:], strict=True):
        assert any(word in assignment.label for word in words.split()), assignment.label


def test_mixed_languages_are_each_labelled_in_their_own():
    model = stook.cluster([*written_in("chinese"), *written_in("hindi"), *texts("garden", 20), *texts("space", 20)], 6)
    check_sound(model)
    found = model.assignments
    assert metrics.nmi([number // 20 for number in range(120)], [each.cluster for each in found]) > 0.85
    assert [each.label.isascii() for each in found[::20]] == [False] * 4 + [True] * 2


def test_a_stock_phrase_is_one_cluster_and_leaves_the_rest_alone():
    tickets = read_csv(TICKETS)[:300]
    real, truth = [f"{each['subject']}. {each['message']}" for each in tickets], [each["topic"] for each in tickets]
    model = stook.cluster(["No comment provided"] * 30_000 + real, 9)
    assert model.clusters[0].size == 30_000
    assert len(model.clusters) == 9
    assert model.explain(1).pinned

    def score(assignments):
        return metrics.nmi(truth, [each.cluster for each in assignments[-300:]])

    assert score(model.assignments) > score(stook.cluster(real, 8).assignments) - 0.05


@pytest.mark.parametrize(
    "given", [["the", "of the", "and so"], ["a" * 100_000, "b"]], ids=["stop words", "one long word"]
)
def test_texts_without_real_words_still_give_a_result(given):
    check_sound(stook.cluster(given, 2))


def test_nothing_but_numbers_is_taken_for_the_wrong_column():
    with pytest.raises(stook.StookError, match="--text"):
        stook.cluster(["12", "345 6", "7.5"], 2)


def test_repeated_and_missing_ids_confuse_no_rows():
    given = rows(["garden", "space"], 5)
    given[0]["id"] = given[9]["id"] = "twice"
    given[1]["id"], given[2]["id"] = "", "2"
    model = stook.cluster(given, 2)
    assert [each.id for each in model.assignments[:3]] == ["twice", "row 2", "2"]
    assert model.explain("2").document.fields["text"] == given[2]["text"]
    with pytest.raises(stook.StookError, match="'row 1', 'row 10'"):
        model.move("twice", 1)
    assert model.explain("row 10").document.fields["text"] == given[9]["text"]


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl", "parquet"])
def test_lone_surrogates_stop_nothing(scratch, format):
    lone = "\ud83d"
    model = stook.cluster(
        [*rows(), {"id": lone, "text": f"parcel {lone}", lone: lone}], 4, topics={lone: ["parcel", lone]}
    )
    model.update([f"courier {lone}"])
    (scratch / "more.jsonl").write_text(json.dumps({"id": f"d{lone}", "text": f"depot {lone}"}))
    model.update("more.jsonl")
    model.rename(1, f"Half {lone}")
    model.save("out", format=format, report=False)
    assert [each.status for each in stook.load("out").assignments] == ["ok"] * 103
