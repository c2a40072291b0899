import json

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
        (":A owl:disjointUnionOf (:B :C) .", {"B": "A", "C": "A"}),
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


OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/o">
  <Prefix name="" IRI="http://example.org/o#"/><Declaration><Class IRI="#A"/></Declaration>
  <SubClassOf><Annotation><AnnotationProperty IRI="#why"/><Literal>So.</Literal></Annotation>
    <Class IRI="#A"/><Class abbreviatedIRI=":B"/></SubClassOf>
  <EquivalentClasses><Class IRI="#C"/><ObjectIntersectionOf><Class IRI="http://example.org/other/D"/>
    <ObjectSomeValuesFrom><ObjectProperty IRI="#p"/><Class IRI="#A"/></ObjectSomeValuesFrom>
  </ObjectIntersectionOf></EquivalentClasses>
  <DisjointUnion><Class IRI="#E"/><Class IRI="F"/><Class IRI="/G"/></DisjointUnion>
  <DisjointClasses><Class IRI="#A"/><Class IRI="#E"/></DisjointClasses>
  <SubObjectPropertyOf><ObjectProperty IRI="#p"/><ObjectInverseOf><ObjectProperty IRI="#q"/></ObjectInverseOf>
  </SubObjectPropertyOf>
  <InverseObjectProperties><ObjectProperty abbreviatedIRI=":q"/><ObjectProperty IRI="#Q"/></InverseObjectProperties>
  <SubObjectPropertyOf><ObjectPropertyChain><ObjectProperty IRI="#p"/><ObjectProperty IRI="#q"/></ObjectPropertyChain>
    <ObjectProperty IRI="#r"/></SubObjectPropertyOf>
</Ontology>"""


@pytest.mark.parametrize("name", ["o.owx", "o.owl", "o.xml"])
def test_owl_xml(read_services, name):
    findings = read_services({name: OWL_XML}).findings
    assert findings.broader == {"A": {"B"}, "C": {"D"}, "F": {"E"}, "G": {"E"}, "p": {"Q"}}
    assert findings.skipped == {"ontology": 1}


@pytest.mark.parametrize("name", ["o.jsonld", "o.json", "o.owl"])
def test_json_ld(read_services, name):
    context = {"rdfs": "http://www.w3.org/2000/01/rdf-schema#", "o": "http://example.org/o#"}
    content = {"@graph": [{"@id": "o:Novel", "rdfs:subClassOf": {"@id": "o:Book"}}], "@context": context}
    findings = read_services({name: json.dumps(content)}).findings
    assert (findings.broader, findings.skipped) == ({"Novel": {"Book"}}, {"ontology": 1})
