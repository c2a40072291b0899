from datetime import date

import numpy as np
import pytest

from stook.describe.dates import NO_DAY, calendars
from stook.describe.trends import Survey, cross_counts


def day(text):
    return (date.fromisoformat(text) - date(1970, 1, 1)).days


def surveyed(*batches):
    survey = Survey(["column"])
    for cells in batches:
        survey.add({"column": cells})
    return survey


def readings(*batches):
    return {each.order: each.days.tolist() for each in surveyed(*batches).dates()}


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25",
        "2024-03-25T23:59:00+02:00",
        "2024/3/25 9:05",
        "2024年3月25日",
        "25.03.2024",
        "3/25/24",
        "25-Mar-24",
        "Mon, 25 Mar 2024 10:00:00 GMT",
        "March 25th, 2024 at 4:30 PM",
    ],
)
def test_dates_are_read_as_they_are_written(cell):
    assert readings([cell, " "]) == {None: [day("2024-03-25"), NO_DAY]}


@pytest.mark.parametrize("cell", ["1.2.3", "20240325", "2024", "2024-02-30", "9999-12-31", "12 monkeys 1995", ""])
def test_other_cells_are_not_dates(cell):
    assert readings([cell]) == {}


def test_an_open_order_gives_both_readings_until_a_later_batch_settles_it():
    assert readings(["01/02/2024"]) == {"day first": [day("2024-02-01")], "month first": [day("2024-01-02")]}
    assert readings(["01/02/2024"], ["13/02/2024"]) == {None: [day("2024-02-01"), day("2024-02-13")]}


def test_a_few_strays_do_not_spoil_a_date_column():
    assert readings(["2024-01-01"] * 19 + ["unknown"])[None][-1] == NO_DAY
    assert readings(["2024-01-01"] * 5 + ["unknown"] * 5) == {}


def test_categories_go_from_the_commonest_down():
    [found] = surveyed(["web", "chat", "chat "], ["", "chat", "web"]).categories()
    assert (found.values, found.codes.tolist()) == (["chat", "web", ""], [1, 0, 0, 2, 0, 1])


@pytest.mark.parametrize("cells", [["same"] * 9, list("abcdef"), ["2024-01-01", "2024-01-02"] * 4])
def test_constants_names_and_dates_are_not_categories(cells):
    assert surveyed(cells).categories() == []


def test_a_column_is_dropped_once_it_can_be_neither():
    assert surveyed([f"note {number}" for number in range(300)]).columns == []


def test_periods_follow_the_calendar():
    found = calendars(np.array([day("2023-12-31"), NO_DAY, day("2024-03-01")]))
    assert found["month"].tolist() == [
        day(f"{each}-01") for each in ("2023-12", "2024-01", "2024-02", "2024-03", "2024-04")
    ]
    assert found["quarter"].tolist() == [day("2023-10-01"), day("2024-01-01"), day("2024-04-01")]
    assert found["week"][[0, -1]].tolist() == [day("2023-12-25"), day("2024-03-04")]


def test_one_day_still_has_a_calendar():
    assert calendars(np.array([day("2024-05-05")]))["year"].tolist() == [day("2024-01-01"), day("2025-01-01")]


def test_cross_counts_leave_out_rows_without_a_code():
    assert cross_counts(np.array([2, 1, 2, 2]), np.array([1, 0, 1, -1])).tolist() == [[1, 0, 1], [2, 1, 2]]
