from stook.document import Operation

XSD = 'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:t" xmlns:sawsdl="http://www.w3.org/ns/sawsdl"'


def wsdl(body):
    return f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" {XSD} targetNamespace="urn:t">{body}</definitions>'


def schema(body):
    return f'<xs:schema {XSD} targetNamespace="urn:t">{body}</xs:schema>'


def port_type(name, operation):
    return f"""<portType name="{name}"><operation name="{operation}">
      <documentation>Finds &lt;b&gt;books&lt;/b&gt;.</documentation>
      <input message="t:Ask"/><output message="t:Answer"/></operation></portType>"""


def service(name, interface):
    return f"""<binding name="{name}Soap" type="t:{interface}"/>
      <service name="{name}"><documentation>A shop.</documentation>
      <port name="Main" binding="t:{name}Soap"/></service>"""


TYPES = """
  <xs:element name="Find"><xs:complexType><xs:sequence>
    <xs:element name="title" type="xs:string"/><xs:element name="by" type="t:AuthorType"/>
  </xs:sequence></xs:complexType></xs:element>
  <xs:complexType name="AuthorType" sawsdl:modelReference="http://example.org/o#Writer">
    <xs:sequence><xs:element name="born" type="xs:date"/></xs:sequence></xs:complexType>
  <xs:complexType name="ArrayOfBook"><xs:sequence><xs:element name="item" type="t:Book"/></xs:sequence></xs:complexType>
  <xs:complexType name="Product"><xs:attribute name="price" type="xs:float"/></xs:complexType>
  <xs:complexType name="Book"><xs:complexContent><xs:extension base="t:Product"><xs:sequence>
    <xs:element name="isbn" type="xs:string"/><xs:element name="sequel" type="t:Book"/>
  </xs:sequence></xs:extension></xs:complexContent></xs:complexType>"""
MESSAGES = """<message name="Ask"><part name="parameters" element="t:Find"/></message>
  <message name="Answer"><part name="found" type="t:ArrayOfBook"/></message>"""
INTERFACE = f"<types>{schema(TYPES)}</types>{MESSAGES}{port_type('Catalogue', 'Find')}"
FIND = Operation("Find", "Finds books .", inputs=("title", "Writer"), outputs=("Book", "price", "isbn"))


def test_parameters_are_concepts_then_types_then_names(read_services):
    document = read_services({"a.wsdl": wsdl(INTERFACE + service("Shop", "Catalogue"))}).document
    assert document.operations == (FIND,)
    assert document.fields == {
        "name": "Shop",
        "description": "A shop.",
        "model": "Catalogue Find",
        "grounding": "ShopSoap Main",
        "messages": "Ask parameters Answer found Find title by AuthorType born ArrayOfBook item Product price Book "
        "isbn sequel",
    }


def test_version_2_with_an_inherited_interface(read_services):
    content = f"""<description xmlns="http://www.w3.org/ns/wsdl" {XSD}><types>{schema(TYPES)}</types>
      <interface name="Base" extends="t:Full"><operation name="Find" sawsdl:modelReference="urn:o#Search">
        <input element="t:Find"/><output element="#none"/></operation></interface>
      <interface name="Full" extends="t:Base"/><interface name="Unused"><operation name="Other"/></interface>
      <service name="Shop" interface="t:Full"/></description>"""
    document = read_services({"a.xml": content}).document
    assert document.operations == (Operation("Find", inputs=("title", "Writer")),)
    assert document.fields["model"] == "Full Base Find Search"


def test_circular_imports_are_read_and_missing_ones_listed(read_services):
    imports = '<xs:import schemaLocation="types.xsd"/><xs:import schemaLocation="http://example.org/gone.xsd"/>'
    interface = f"<types>{schema(imports)}</types>{MESSAGES}{port_type('Catalogue', 'Find')}"
    reading = read_services(
        {
            "shop.wsdl": wsdl('<import location="parts/interface.wsdl"/>' + service("Shop", "Catalogue")),
            "parts/interface.wsdl": wsdl('<import location="../shop.wsdl"/>' + interface),
            "parts/types.xsd": schema('<xs:include schemaLocation="more.xsd"/>'),
            "parts/more.xsd": schema('<xs:include schemaLocation="types.xsd"/>' + TYPES),
        }
    )
    assert (reading.ids, reading.operation) == (["shop.wsdl"], FIND)
    assert reading.findings.skipped == {"schema": 2, "part of a service": 1}
    (note,) = reading.findings.notes
    assert "http://example.org/gone.xsd" in note
    assert "relative paths" in note


def test_interfaces_that_only_import_each_other_keep_one_row(read_services):
    files = {"a.wsdl": wsdl('<import location="b.wsdl"/>'), "b.wsdl": wsdl('<import location="a.wsdl"/>' + INTERFACE)}
    document = read_services(files).document
    assert (document.id, document.fields["name"], document.operations) == ("a.wsdl", "Catalogue", (FIND,))


def test_an_operation_offered_over_several_protocols_is_one(read_services):
    assert read_services({"a.wsdl": wsdl(INTERFACE + port_type("CatalogueHttpGet", "Find"))}).operation == FIND


def test_records_can_be_services_or_operations(read_services):
    both = INTERFACE + port_type("Till", "Pay") + service("Shop", "Catalogue") + service("Bank", "Till")
    assert read_services({"a.wsdl": wsdl(both)}).ids == ["a.wsdl#Shop", "a.wsdl#Bank"]
    reading = read_services({"a.wsdl": wsdl(both)}, unit="operation")
    assert reading.ids == ["a.wsdl#Shop/Find", "a.wsdl#Bank/Pay"]
    assert reading.documents[0].fields == {"name": "Find", "description": "A shop.\nFinds books ."}
    assert reading.documents[0].operations == (FIND,)


def test_a_file_that_only_claims_to_be_utf_16(read_services):
    content = '<?xml version="1.0" encoding="utf-16"?>' + wsdl(INTERFACE + service("Café", "Catalogue"))
    assert read_services({"a.wsdl": content}).document.fields["name"] == "Café"


def test_annotations_in_a_draft_namespace(read_services):
    content = wsdl(INTERFACE).replace("/ns/sawsdl", "/2007/01/sawsdl#")
    assert read_services({"a.wsdl": content}).operation == FIND
