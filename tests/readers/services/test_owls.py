import pyoxigraph
import pytest

from stook.document import Operation


def rdf_xml(body, base="http://example.org/secret_answer.owls", prolog="", version="1.1"):
    owls = f"http://www.daml.org/services/owl-s/{version}"
    return f"""{prolog}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="{base}"
      xmlns:service="{owls}/Service.owl#" xmlns:profile="{owls}/Profile.owl#" xmlns:process="{owls}/Process.owl#"
      xmlns:grounding="{owls}/Grounding.owl#" xmlns:owl="http://www.w3.org/2002/07/owl#">{body}</rdf:RDF>"""


def turtle(body):
    owls = "http://mirror.example/owl_s/1.2"
    return f"""@prefix service: <{owls}/Service.owl#> . @prefix profile: <{owls}/Profile.owl#> .
      @prefix process: <{owls}/Process.owl#> . @prefix expr: <{owls}/generic/Expression.owl#> .
      @prefix list: <{owls}/generic/ObjectList.owl#> . @prefix swrl: <http://www.w3.org/2003/11/swrl#> .
      @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
      @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix shop: <http://example.org/shop#> . @prefix : <#> .
      {body}"""


def pricing(description="Gives the price of a book.", item="http://example.org/shop#Book"):
    return f"""
      <service:Service rdf:ID="1SECRET"><service:presents rdf:resource="#SECRET_PROFILE"/>
        <service:describedBy rdf:resource="#SECRET_PROCESS"/>
        <service:supports><grounding:WsdlGrounding><grounding:hasAtomicProcessGrounding rdf:parseType="Resource">
          <grounding:wsdlDocument>http://example.org/secret.wsdl</grounding:wsdlDocument>
          <grounding:wsdlOperation rdf:parseType="Resource">
            <grounding:operation>http://example.org/secret.wsdl#quote</grounding:operation></grounding:wsdlOperation>
          <grounding:wsdlInputMessage>http://example.org/secret.wsdl#quoteRequest</grounding:wsdlInputMessage>
        </grounding:hasAtomicProcessGrounding></grounding:WsdlGrounding></service:supports></service:Service>
      <profile:Profile rdf:ID="SECRET_PROFILE"><profile:serviceName> Quotes </profile:serviceName>
        <profile:textDescription>{description}</profile:textDescription>
        <profile:hasInput rdf:resource="#item"/></profile:Profile>
      <process:AtomicProcess rdf:ID="SECRET_PROCESS"><process:hasInput rdf:resource="#item"/>
        <process:hasOutput><process:Output rdf:ID="cost">
          <process:parameterType rdf:resource="http://example.org/shop#Price"/></process:Output></process:hasOutput>
      </process:AtomicProcess>
      <process:Input rdf:ID="item"><process:parameterType>{item}</process:parameterType></process:Input>"""


def test_profile_process_and_grounding_are_read_without_ids_or_addresses(read_services):
    document = read_services({"secret_answer.owls": rdf_xml(pricing())}).document
    assert (document.id, document.kind) == ("secret_answer.owls", "service")
    assert document.fields == {
        "name": "Quotes",
        "description": "Gives the price of a book.",
        "model": "AtomicProcess item cost",
        "grounding": "quote",
        "messages": "quoteRequest",
    }
    assert document.operations == (Operation("Quotes", inputs=("Book",), outputs=("Price",)),)


@pytest.mark.parametrize("encoding", ["WINDOWS-1252", "UTF-16"])
def test_entities_and_the_declared_encoding_are_honoured(read_services, encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE r [<!ENTITY shop "http://example.org/shop#">]>'
    content = rdf_xml(pricing("Café prices in €", "&shop;Tea"), prolog=prolog).encode(encoding)
    reading = read_services({"no-extension": content})
    assert reading.document.fields["description"] == "Café prices in €"
    assert reading.operation.inputs == ("Tea",)


def test_external_entities_are_not_loaded(read_services, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    (dtd := tmp_path / "private.dtd").write_text("this would not parse")
    prolog = f"""<!DOCTYPE r SYSTEM "{dtd.as_uri()}" [
      <!ENTITY leak SYSTEM "{private.as_uri()}"> <!ENTITY % more SYSTEM "{dtd.as_uri()}"> %more;]>"""
    reading = read_services({"a.owls": rdf_xml(pricing("before &leak; after"), prolog=prolog)})
    assert reading.document.fields["description"] == "before after"


def test_runaway_entities_cost_only_that_file(read_services):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    runaway = rdf_xml(pricing("&e8;"), prolog=f'<!DOCTYPE r [<!ENTITY e0 "word ">{entities}]>')
    reading = read_services({"a.owls": runaway, "b.owls": rdf_xml(pricing())})
    assert reading.ids == ["b.owls"]
    assert "amplification" in reading.problems["a.owls"]


def test_a_namespace_that_is_no_valid_uri_is_tolerated(read_services):
    content = rdf_xml(pricing()).replace("<rdf:RDF", '<rdf:RDF xmlns:odd="http://example.org/odd##"')
    assert read_services({"a.owl": content}).operation.outputs == ("Price",)


def test_copies_that_share_a_base_uri_stay_apart(read_services):
    reading = read_services({"a.owls": rdf_xml(pricing()), "b.owls": rdf_xml(pricing(item="shop:Car"))})
    assert [document.operations[0].inputs for document in reading.documents] == [("Book",), ("Car",)]


def test_version_1_0_reaches_its_process_through_a_process_model(read_services):
    body = """<service:Service rdf:ID="s"/><process:ProcessModel rdf:ID="m"><service:describes rdf:resource="#s"/>
      <process:hasProcess><process:AtomicProcess><process:hasInput><process:Input rdf:ID="zipCode">
        <process:parameterType rdf:resource="http://www.w3.org/2001/XMLSchema#string"/>
      </process:Input></process:hasInput></process:AtomicProcess></process:hasProcess></process:ProcessModel>"""
    assert read_services({"a.owl": rdf_xml(body, version="1.0")}).operation.inputs == ("zipCode",)


def test_a_composite_process_has_its_steps_conditions_and_effects(read_services):
    body = """
      :s a service:Service; service:presents [profile:serviceName "Order"]; service:describedBy :order .
      :order a process:CompositeProcess; process:hasLocal [process:parameterType shop:Basket];
        process:hasPrecondition [expr:expressionObject ([swrl:classPredicate shop:Member])];
        process:hasResult [process:hasEffect [expr:expressionBody "(and (owns ?buyer ?book) (not (inStock ?book)))"]];
        process:composedOf [a process:Sequence; process:components
          [list:first [process:process :Find]; list:rest [list:first [process:process :Pay];
           list:rest [list:first [process:process :order]]]]] .
      :Find a process:AtomicProcess; process:hasOutput [process:parameterType shop:Book] .
      :Pay a process:AtomicProcess; rdfs:comment "Takes the money.";
        process:hasParameter [a process:Input; process:parameterType shop:Card] ."""
    document = read_services({"a.ttl": turtle(body)}).document
    assert document.operations == (
        Operation("Order", parameters=("Basket",), preconditions=("Member",), results=("owns", "inStock")),
        Operation("Find", outputs=("Book",)),
        Operation("Pay", "Takes the money.", inputs=("Card",)),
    )
    assert document.fields["model"] == "CompositeProcess Sequence AtomicProcess Find Pay"


SPREAD = {
    "main.ttl": turtle("""<> a owl:Ontology; owl:imports <ad.ttl>, <http://example.org/gone.owl>, service: .
      :s a service:Service; service:describedBy <steps/flow.ttl#p> ."""),
    "ad.ttl": turtle(':ad a profile:Profile; service:presentedBy <main.ttl#s>; profile:serviceName "Flights" .'),
    "steps/flow.ttl": turtle(":p a process:AtomicProcess; process:hasInput [process:parameterType shop:Airport] ."),
}


def test_a_service_spread_over_files_is_one_record(read_services):
    reading = read_services(SPREAD)
    assert (reading.ids, reading.operation) == (["main.ttl"], Operation("Flights", inputs=("Airport",)))
    assert reading.findings.skipped == {"part of a service": 2}
    (note,) = reading.findings.notes
    assert ": http://example.org/gone.owl. " in note


def test_one_file_given_alone_finds_the_parts_that_it_points_at(read_services):
    assert read_services(SPREAD, only=["main.ttl"]).operation.inputs == ("Airport",)


def test_extensions_of_owls_are_understood_through_their_ontology(read_services):
    extension = """shop:Store rdfs:subClassOf service:Service . shop:needs rdfs:subPropertyOf process:hasInput .
      shop:feeds owl:inverseOf shop:needs . shop:runs rdfs:subPropertyOf [owl:inverseOf service:describes] ."""
    service = """<> a owl:Ontology; owl:imports <shop.ttl> .
      :s a shop:Store; shop:runs :p . :p shop:needs [process:parameterType shop:Book] .
      :card shop:feeds :p; process:parameterType shop:Card ."""
    reading = read_services({"shop.ttl": turtle(extension), "store.ttl": turtle(service)})
    assert reading.operation.inputs == ("Book", "Card")
    assert reading.findings.skipped == {"ontology": 1}


def test_several_services_in_a_file_are_told_apart_by_name(read_services):
    body = "".join(f':s{n} service:presents [profile:serviceName "{name}"] .' for n, name in enumerate("ABA"))
    assert read_services({"a.ttl": turtle(body)}).ids == ["a.ttl#A", "a.ttl#B", "a.ttl#A~2"]


@pytest.mark.parametrize(
    ("iri", "term"),
    [
        ("http://www.w3.org/2006/time#Instant", "Instant"),
        ("http://www.w3.org/2003/01/geo/wgs84_pos#Point", "Point"),
        ("http://www.daml.org/services/owl-s/1.1/Concepts.owl#Airport", "Airport"),
        ("http://www.w3.org/2000/10/XMLSchema#string", "item"),
        ("http://www.w3.org/2002/07/owl#Thing", "item"),
    ],
)
def test_only_built_in_types_give_way_to_the_name_of_the_parameter(read_services, iri, term):
    assert read_services({"a.owls": rdf_xml(pricing(item=iri))}).operation.inputs == (term,)


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("rdf:resource=", "resource="),
        ("rdf:ID=", "ID="),
        ("rdf:parseType=", "parseType="),
        ("</profile:Profile>", '<profile:note rdf:parseType="Literal"/></profile:Profile>'),
        ("</profile:Profile>", '<profile:note rdf:parseType="Literal"> </profile:note></profile:Profile>'),
    ],
)
def test_rarer_forms_of_rdf_xml(read_services, usual, other):
    content = rdf_xml(pricing()).replace("1SECRET", "SECRET")
    assert read_services({"a": content.replace(usual, other)}).document == read_services({"a": content}).document


def test_an_import_may_name_a_version(read_services):
    files = {
        "a.ttl": turtle("<> a owl:Ontology; owl:imports <http://example.org/shop/2> . :s a service:Service ."),
        "b.ttl": turtle("<http://example.org/shop> a owl:Ontology; owl:versionIRI <http://example.org/shop/2> ."),
    }
    assert read_services(files).findings.notes == []


@pytest.mark.parametrize("syntax", [pyoxigraph.RdfFormat.JSON_LD, pyoxigraph.RdfFormat.N_TRIPLES], ids=["json", "nt"])
def test_every_rdf_syntax_gives_the_same_service(read_services, syntax):
    content = rdf_xml(pricing()).replace("1SECRET", "SECRET")
    twin = pyoxigraph.serialize(pyoxigraph.parse(content, pyoxigraph.RdfFormat.RDF_XML), format=syntax)
    assert read_services({"a": twin}).document == read_services({"a": content}).document


def test_a_service_saved_as_owl_xml(read_services):
    content = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://example.org/a">
      <Prefix name="profile" IRI="http://www.daml.org/services/owl-s/1.2/Profile.owl#"/>
      <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
      <Import>http://example.org/gone.owl</Import>
      <ClassAssertion><Class abbreviatedIRI="profile:Profile"/><NamedIndividual IRI="#p"/></ClassAssertion>
      <DataPropertyAssertion><DataProperty abbreviatedIRI="profile:serviceName"/>
        <NamedIndividual IRI="#p"/><Literal>Quotes</Literal></DataPropertyAssertion>
      <ObjectPropertyAssertion><ObjectProperty abbreviatedIRI="profile:hasInput"/>
        <NamedIndividual IRI="#p"/><AnonymousIndividual nodeID="x"/></ObjectPropertyAssertion>
      <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>
        <AnonymousIndividual nodeID="x"/><Literal>title</Literal></AnnotationAssertion>
      <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:comment"/>
        <IRI>#p</IRI><Literal>Gives prices.</Literal></AnnotationAssertion></Ontology>"""
    reading = read_services({"a.owl": content})
    assert reading.document.fields == {"name": "Quotes", "description": "Gives prices."}
    assert reading.operation.inputs == ("title",)
    assert "gone.owl" in reading.findings.notes[0]
