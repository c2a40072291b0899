import pytest

PREFIXES = """@prefix : <http://example.org/o#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


@pytest.mark.parametrize(
    ("axioms", "broader"),
    [
        (":A rdfs:subClassOf :B, owl:Thing, [a owl:Restriction] . :B rdfs:subClassOf :C .", {"A": "B", "B": "C"}),
        (":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", {"A": "B", "B": "A"}),
        (":A owl:equivalentClass :B . :p owl:equivalentProperty :q .", {"A": "B", "B": "A", "p": "q", "q": "p"}),
        (":A owl:equivalentClass [owl:intersectionOf (:B [a owl:Restriction] :C)] .", {"A": "BC"}),
        (":A owl:unionOf (:B :C) . :D rdfs:subClassOf [owl:unionOf (:E :F)] .", {"B": "A", "C": "A"}),
        (":p owl:inverseOf :q .", {}),
        (":p rdfs:subPropertyOf :q . :P owl:inverseOf :p . :q owl:inverseOf :Q .", {"p": "q", "P": "Q"}),
        (":P owl:inverseOf :p . :Q owl:inverseOf :p .", {"P": "Q", "Q": "P"}),
        (
            ":p rdfs:subPropertyOf :q . :q rdfs:subPropertyOf :r . :P owl:inverseOf :p . :R owl:inverseOf :r .",
            {"p": "q", "q": "r", "P": "R"},
        ),
    ],
)
def test_what_axioms_imply(read_services, axioms, broader):
    reading = read_services({"o.ttl": PREFIXES + axioms})
    assert reading.findings.broader == {name: set(parents) for name, parents in broader.items()}
    assert (reading.documents, reading.findings.skipped) == ([], {"ontology": 1})


def test_a_folder_of_ontologies_informs_but_is_not_counted(read_services, tmp_path):
    (tmp_path / "books.owl").write_text(
        """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2000/01/rdf-schema#">
        <Class rdf:ID="Novel"><subClassOf rdf:resource="#Book"/></Class></rdf:RDF>"""
    )
    findings = read_services({}, ontology=tmp_path).findings
    assert (findings.broader, findings.skipped) == ({"Novel": {"Book"}}, {})
