import re
from pathlib import Path

import numpy as np
import pytest

from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.describe.labels import describe
from stook.document import Document, Operation
from stook.features.corpus import Corpus
from stook.features.languages import stop_words
from stook.features.texts import shuffle, texts_of
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES, Views, field_view
from stook.features.word_vectors import bundled_vectors
from stook.readers import Findings, ReadOptions, read


def described(*clusters, views=(TEXT,), inner=(), background=(), taken=(), threads=1):
    """Each cluster is a list of texts or documents."""
    numbered = [(number, each) for number, cluster in [*enumerate(clusters), (-1, background)] for each in cluster]
    documents = [Document(None, {"text": each}) if isinstance(each, str) else each for _, each in numbered]
    keys, texts = texts_of(Views(views), documents)
    corpus = Corpus.learn(shuffle(Shards.of(Runner(threads), [texts])), views)
    cluster_of = dict(zip(keys.tolist(), (number for number, _ in numbered), strict=True))
    numbers = np.array([cluster_of[key] for key in corpus.keys.joined().tolist()])
    groups = [*([number] for number in range(len(clusters))), *inner]
    return describe(corpus, numbers, np.ones(len(numbers)), groups, bundled_vectors(), taken)


def labels(*clusters, **options):
    return [each.label for each in described(*clusters, **options)]


def about(subject):
    frames = [
        "I have a question about the {}.",
        "Where is the {}?",
        "Tell me more on the {}, please.",
        "The {} is not what it was.",
        "Who can help with the {}?",
        "We were unsure of the {} at first.",
    ]
    return [frame.format(subject) for frame in frames]


def service(inputs, outputs, description=""):
    operation = Operation("", inputs=tuple(inputs.split()), outputs=tuple(outputs.split()))
    return Document(None, {"description": description}, kind="service", operations=(operation,))


@pytest.mark.parametrize(
    ("subject", "label"),
    [
        ("exchange rate", "Exchange rate"),
        ("iPhone battery", "iPhone battery"),
        ("New York marathon", "New York marathon"),
        ("C++ compiler", "C++ compiler"),
        ("e-mail address", "E-mail address"),
        ("source of funds", "Source of funds"),
        ("universities", "Universities"),
        ("PayPal account", "PayPal account"),
    ],
)
def test_a_label_is_the_whole_phrase_as_written(subject, label):
    assert labels(about(subject), about("garden hose")) == [label, "Garden hose"]


def test_headlines_do_not_decide_the_case():
    headlines = [
        f"{word} Exchange Rate Worries Traders" for word in ("Weak", "Strong", "New", "Odd", "Old", "Low", "Bad")
    ]
    assert labels(about("exchange rate") + headlines, about("garden hose"))[0].startswith("Exchange rate")


def test_camel_case_names_are_read_as_words():
    names = [f"{maker}CarPrice" for maker in ("Red", "Old", "Fast", "Cheap", "Small")]
    assert labels(names, about("garden hose"))[0].casefold() == "car price"


def test_a_phrase_never_crosses_a_pause():
    texts = [f"{opening} apples, oranges" for opening in ("Buy", "Sell", "Eat", "Peel", "Wash")]
    [first, _] = described(texts, about("garden hose"))
    assert not any("apples oranges" in each.casefold() for each in (first.label, *first.keywords))


def test_addresses_and_signatures_stay_out():
    letters = [f"{text}\nWrite to sales@acme.example.com\nSent from my tablet" for text in about("exchange rate")]
    others = [f"{text}\nSent from my tablet" for text in about("garden hose")]
    [first, _] = described(letters, others)
    assert first.label == "Exchange rate"
    assert not any("acme" in keyword for keyword in first.keywords)


def test_a_particle_stays_with_its_word():
    texts = about("auto top up") + about("top up")[:2]
    assert labels(texts, about("top up limit") * 2, about("garden hose"))[0] == "Auto top up"


def test_a_label_keeps_the_negation_that_its_texts_use():
    texts = [
        *(f"My {thing} isn't working" for thing in ("card", "new card", "old card")),
        *(f"The card is not working {when}" for when in ("now", "again", "here")),
        *(f"{ask} my card working?" for ask in ("Why isn't", "How do I get", "When is")),
    ]
    assert labels(texts, about("card fee"))[0] == "Card not working"


@pytest.mark.parametrize("subject", ["green t shirt", "cotton T-shirt", "AT&T router"])
def test_a_letter_t_is_no_negation(subject):
    label = labels(about(subject), about("garden hose"))[0]
    assert "'" not in label
    assert subject.split()[-1].removeprefix("T-") in label.casefold()


def test_a_senders_name_stays_out_of_the_label():
    letters = [f"{text}\nGordon Banks gb@example.com {text.split()[0].lower()}" for text in about("exchange rate")]
    [first, _] = described(letters, about("garden hose"))
    assert first.label == "Exchange rate"


def test_a_phrase_says_no_word_twice():
    [first, _] = described(about("player details by player"), about("garden hose"))
    assert all(each.casefold().count("player") < 2 for each in (first.label, *first.keywords))


def test_a_group_takes_one_part_from_each_member():
    hockey = about("hockey") + about("goalie")[:4]
    *_, group = labels(hockey, about("baseball"), about("garden hose"), inner=[[0, 1]])
    assert set(group.casefold().split(" & ")) == {"hockey", "baseball"}


def test_a_group_is_named_for_all_its_members():
    *_, group = labels(about("hockey"), about("baseball"), about("garden hose"), inner=[[0, 1]])
    assert set(group.casefold().split(" & ")) == {"hockey", "baseball"}


def test_background_texts_set_a_cluster_apart():
    shared = [f"{text} Our bank knows." for text in about("mortgage")]
    background = [f"Our bank has {thing}." for thing in ("doors", "staff", "a queue", "pens", "a vault", "hours")]
    assert labels(shared, background=background) == ["Mortgage"]


def test_labels_differ_from_each_other_and_from_those_taken():
    texts = about("exchange rate")
    found = labels(texts[:3], texts[3:], inner=[[0, 1]], taken=["exchange rates"])
    assert len({label.casefold() for label in [*found, "exchange rate"]}) == 4


@pytest.mark.parametrize("texts", [["the of and", "it is"], ["12 34", "56"], ["的"]])
def test_texts_that_say_nothing_get_an_honest_label(texts):
    assert labels(texts) == ["Miscellaneous"]
    assert labels(texts, about("garden hose"), []) == ["Miscellaneous", "Garden hose", "Miscellaneous 2"]


@pytest.mark.parametrize(("text", "word"), [("Volcano", "volcano"), ("My parcel is late", "parcel"), ("地震", "地震")])
def test_one_document_is_enough(text, word):
    assert word in labels([text])[0].casefold()


LANGUAGES = {
    "chinese": (
        ["房地产市场降温", "北京房地产价格上涨", "如何投资房地产", "房地产的未来", "专家谈房地产政策"],
        ["世博会今天开幕", "上海世博会门票", "我们去看世博会", "世博会的场馆", "游客喜欢世博会"],
        ("房地产", "世博会"),
    ),
    "japanese": (
        [
            "支払いができません",
            "カードで支払いをしたい",
            "支払いの方法を教えて",
            "昨日の支払いについて",
            "支払いは明日です",
        ],
        ["パスワードを忘れました", "パスワードの変更", "新しいパスワードが届かない", "パスワードは何ですか"],
        ("支払い", "パスワード"),
    ),
    "thai": (
        ["ลืมรหัสผ่านครับ", "เปลี่ยนรหัสผ่านไม่ได้", "รหัสผ่านหมดอายุ", "ขอรหัสผ่านใหม่", "ตั้งรหัสผ่านอย่างไร"],
        ["ดูฟุตบอลคืนนี้", "ทีมฟุตบอลชนะ", "ฟุตบอลโลกเริ่มแล้ว", "เด็กเล่นฟุตบอล", "ข่าวฟุตบอลวันนี้"],
        ("รหัสผ่าน", "ฟุตบอล"),
    ),
    "hindi": (
        ["भारत ने क्रिकेट में जीत हासिल की", "क्रिकेट का मैच कल है", "मुझे क्रिकेट पसंद है", "वह क्रिकेट के लिए गया"],
        ["चुनाव की तारीख आ गई है", "राज्य में चुनाव होंगे", "चुनाव के नतीजे कल हैं", "वह चुनाव में हार गया"],
        ("क्रिकेट", "चुनाव"),
    ),
    "mixed": (
        [
            "Die Rechnung ist falsch",
            "Wo ist die Rechnung?",
            "Ich habe eine Frage zu der Rechnung",
            "Bitte die Rechnung",
        ],
        ["Où est la livraison ?", "La livraison est en retard", "Je suis sans la livraison", "Merci pour la livraison"],
        ("Rechnung", "Livraison"),
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_get_whole_words(language):
    *clusters, words = LANGUAGES[language]
    assert tuple(re.split("、| & |, ", label)[0] for label in labels(*clusters)) == words


def test_services_without_prose_are_named_by_their_signature():
    prices = [service(f"Book {extra}", "Price") for extra in ("", "User", "Shop", "Date", "Coupon", "Card", "Town")]
    books = [service("Price", f"Book {extra}") for extra in ("", "Review", "Cover", "Stock", "Rank", "Size", "Year")]
    clocks = [service("", f"Time {extra}") for extra in ("", "Zone", "Day", "Week", "Era", "Month", "Hour")]
    found = labels(prices, books, clocks, views=(FUNCTIONAL, TYPE_NAMES))
    assert found == ["Book → Price", "Price → Book", "→ Time"]


def test_prose_comes_before_signatures_where_a_cluster_has_any():
    told = [service("Book", "Price", text) for text in about("exchange rate")]
    assert labels(told, [service("City", "Hotel")], views=(FUNCTIONAL, TEXT)) == ["Exchange rate", "City → Hotel"]


def test_a_matrix_is_named_by_its_strongest_columns():
    def rows(term):
        return [Document(None, {"terms": f"common\t9\n{term}\t2\nrare{term}{n}\t1"}, kind="matrix") for n in range(9)]

    assert labels(rows("wheat"), rows("oil"), views=(FUNCTIONAL,)) == ["Wheat", "Oil"]


def test_field_views_are_prose():
    pages = [[Document(None, {"bold": "Note", "text": text}) for text in about(each)] for each in ("violin", "cello")]
    assert labels(*pages, views=(field_view("bold"), field_view("text"))) == ["Violin", "Cello"]


@pytest.fixture(scope="module")
def tickets():
    topics = {}
    for document in read(Path(__file__).parents[2] / "examples" / "tickets.csv", ReadOptions(), Findings()):
        topics.setdefault(document.columns["topic"], []).append(document)
    return list(topics.values())


def test_keywords_are_the_documents_own_words_without_repeats(tickets):
    for documents, description in zip(tickets, described(*tickets), strict=True):
        written = " ".join(text for document in documents for text in document.fields.values()).casefold()
        keywords = [keyword.casefold() for keyword in description.keywords]
        assert len({keyword.removesuffix("s") for keyword in keywords}) == 10
        assert all(keyword in written and not keyword.isnumeric() for keyword in keywords)
        assert stop_words("english").isdisjoint(keywords)


def test_order_and_threads_change_nothing(tickets):
    assert described(*tickets) == described(*(documents[::-1] for documents in tickets), threads=2)


@pytest.mark.parametrize("language", ["chinese", "japanese", "thai"])
def test_keywords_of_unspaced_scripts_are_not_fragments(language):
    *clusters, words = LANGUAGES[language]
    for description, word in zip(described(*clusters), words, strict=True):
        assert [keyword for keyword in description.keywords if keyword in word] == [word]


def test_numbered_columns_are_not_taken_for_repeats():
    rows = [Document(None, {"terms": f"term 101\t{n}\nterm 102\t1"}, kind="matrix") for n in range(1, 5)]
    assert set(described(rows, views=(FUNCTIONAL,))[0].keywords) == {"term 101", "term 102"}


def test_a_word_that_sums_a_cluster_up_beats_commoner_ones():
    games = [text for game in ("tennis", "football", "golf", "hockey") for text in about(game)]
    assert labels(games + about("sport")[:5], about("garden hose"))[0].startswith("Sport")


def test_a_label_has_no_two_words_for_one_thing():
    assert "&" not in labels(about("documentation") + about("docs"), about("garden hose"))[0]


def test_a_phrase_does_not_stop_short_of_its_noun():
    texts = [f"Order a new {thing}." for thing in ("card", "lamp", "chair", "kettle", "desk", "rug")]
    assert not labels(texts, about("garden hose"))[0].endswith("a new")
