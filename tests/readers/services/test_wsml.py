import pytest

from stook.document import Operation

SERVICE = """wsmlVariant _"http://www.wsmo.org/wsml/wsml-syntax/wsml-flight"
namespace {_"http://example.org/secret#", dc _"http://purl.org/dc/elements/1.1#", t _"http://example.org/travel#"}
webService _"http://example.org/secret.wsml"  // goal: sell tickets
  nfp dc#title hasValue "Tickets" dc#description hasValue "Books a café seat; the effect is final." endnfp
  importsOntology {_"http://example.org/travel"}
  capability Booking
    precondition definedBy ?trip[t#from hasValue ?city] memberOf t#Trip and ?n memberOf _integer.
    assumption definedBy ?card memberOf {t#ValidCard, _"http://example.org/bank#Funded"}.
    postcondition definedBy ?ticket[effect hasValue 1] memberOf t#Ticket.
    effect definedBy ?seat memberOf t#Reserved. /* webService Commented */
  interface Desk choreography stateSignature
    in concept t#Request withGrounding _"http://example.org/secret.wsdl#wsdl.interfaceMessageReference(Till/buy/In)",
       concept t#Payment
    out t#Receipt
    transitionRules
"""
ONTOLOGY = """ontology _"http://example.org/travel"
  concept Ticket subConceptOf {Document, t#Product} price ofType _decimal
  concept goal subConceptOf Place
  relation near (ofType Place, ofType Place) subRelationOf reachable
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_capability_and_choreography(read_services, newline):
    document = read_services({"secret.wsml": SERVICE.replace("\n", newline)}).document
    assert document.fields == {
        "name": "Tickets",
        "description": "Books a café seat; the effect is final.",
        "model": "Trip ValidCard Funded Ticket Reserved from effect",
        "grounding": "Till buy In",
    }
    assert document.operations == (
        Operation(
            "Booking",
            inputs=("Trip", "Request", "Payment"),
            outputs=("Ticket", "Receipt"),
            preconditions=("ValidCard", "Funded"),
            results=("Reserved",),
        ),
    )


def test_ontologies_and_goals_are_not_services(read_services):
    reading = read_services({"a.wsml": SERVICE, "b.wsml": ONTOLOGY, "c.wsml": "goal Travel capability"})
    assert (reading.ids, reading.findings.notes) == (["a.wsml"], [])
    assert reading.findings.skipped == {"ontology": 1, "WSML goal, mediator or fragment": 1}
    assert reading.findings.broader == {"Ticket": {"Document", "Product"}, "goal": {"Place"}, "near": {"reachable"}}


def test_a_string_may_be_written_with_its_datatype(read_services):
    content = SERVICE.replace('"Tickets"', '_string("Tickets")')
    assert read_services({"a.wsml": content}).document == read_services({"a.wsml": SERVICE}).document
