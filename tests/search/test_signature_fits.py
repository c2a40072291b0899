from stook.document import Operation
from stook.search.signatures import Types

TYPES = Types(
    ["Price", "Weather"],
    {"Novel": ["Book"], "Book": ["Publication"], "Thriller": ["Novel"], "Auto": ["Car"], "Car": ["Auto"]},
)


def ranked(side, wanted, offers):
    scores = {
        offer: TYPES.best_fit(Operation("", **{side: (wanted,)}), [Operation("", **{side: (offer,)})]).score
        for offer in offers
    }
    return sorted((offer for offer in offers if scores[offer]), key=lambda offer: -scores[offer])


def test_narrower_outputs_and_broader_inputs_come_first():
    offers = ["Weather", "Publication", "Novel", "Book"]
    assert ranked("outputs", "Book", offers) == ["Book", "Novel", "Publication"]
    assert ranked("inputs", "Book", offers) == ["Book", "Publication", "Novel"]


def test_nearer_types_fit_better_and_equivalent_ones_fully():
    assert ranked("outputs", "Book", ["Thriller", "Novel"]) == ["Novel", "Thriller"]
    assert TYPES.best_fit(Operation("", inputs=("Car",)), [Operation("", inputs=("Auto",))]).score == 1


def test_one_parameter_cannot_meet_two_wishes():
    fit = TYPES.best_fit(Operation("", outputs=("Book", "Novel")), [Operation("", outputs=("Novel",))])
    assert (fit.score, fit.reasons) == (0.5, ("gives Novel",))


def test_inputs_and_outputs_must_be_of_one_operation():
    wanted = Operation("", inputs=("Book",), outputs=("Price",))
    halves = [Operation("a", inputs=("Book",)), Operation("b", outputs=("Price",))]
    whole = Operation("c", inputs=("Publication",), outputs=("Price",))
    assert TYPES.best_fit(wanted, halves).score == 0.5
    assert TYPES.best_fit(wanted, [*halves, whole]).reasons == ("takes Publication (broader than Book)", "gives Price")
