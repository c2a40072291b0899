"""OWL-S 1.0 to 1.2: services read from their profiles, process models and groundings."""

import re
from collections import defaultdict

from stook.document import Operation
from stook.readers.services.graph import Graph, Node
from stook.readers.services.iris import is_blank, is_literal, is_standard, local_name
from stook.readers.services.parsed import Service, distinct
from stook.readers.services.prose import joined

_LONGEST_KEY = 60  # some services have a whole paragraph for a name
_PROCESSES = {"AtomicProcess", "CompositeProcess", "SimpleProcess", "Process"}
_PART_KINDS = _PROCESSES | {"Profile", "WsdlGrounding", "ServiceGrounding", "Input", "Output"}
_CONTROL_FLOW = (
    *("composedOf", "components", "first", "rest", "process", "then", "else"),
    *("whileProcess", "untilProcess", "iterateBody", "realizedBy", "expandsTo"),
)
_LISTS = {"ControlConstructList", "ControlConstructBag", "ProcessComponentList", "ProcessComponentBag", "List"}
_EXPRESSION_PARTS = ("hasEffect", "ceEffect", "expressionObject", "expressionBody", "first", "rest")
_GROUNDING_PARTS = (
    *("hasAtomicProcessGrounding", "wsdlOperation", "wsdlInput", "wsdlOutput"),
    *("wsdlInputs", "wsdlOutputs", "wsdlInputMessageParts", "wsdlOutputMessageParts", "first", "rest"),
)

# Conditions also come as text: SWRL quoted as XML, the prefix forms of KIF and PDDL, or SPARQL's prefixed names.
_QUOTED_SWRL = re.compile(r"""(?:Predicate|builtin)\s[^>]*?resource=["']([^"']+)""")
_PREDICATE = re.compile(r"\(\s*([^\W\d][\w:-]*)|(?<![\w?<])\w*:([^\W\d][\w-]*)")
_CONNECTIVES = {"and", "or", "not", "forall", "exists", "when", "imply", "implies", "type"}


def find_services(graph: Graph) -> tuple[dict[int, list[Service]], set[int]]:
    """The services of each file, by its position, and the positions of the files that hold parts of services."""
    services: defaultdict[int, list[Node]] = defaultdict(list)
    profiles: defaultdict[int, list[Node]] = defaultdict(list)
    parts = set()
    for node in graph:
        kinds = graph.kinds(node)
        if "Service" in kinds or graph.values([node], "presents", "describedBy", "supports"):
            services[node[0]].append(node)
        elif "Profile" in kinds or graph.values([node], "serviceName"):
            profiles[node[0]].append(node)
        if not _PART_KINDS.isdisjoint(kinds):
            parts.add(node[0])

    presented = set(graph.values((node for nodes in services.values() for node in nodes), "presents"))
    found = {}
    for position in services.keys() | profiles.keys():
        # A misspelt back link conjures up a second service with no type.
        own = [node for node in services[position] if graph.kinds(node)] or services[position]
        loose = [profile for profile in profiles[position] if profile not in presented]
        if len(own) == 1:  # a profile beside the file's only service is that service's, linked or not
            found[position] = [_service(graph, own[0], loose)]
        else:
            found[position] = [_service(graph, node, []) for node in own]
            found[position] += [_service(graph, profile, [profile]) for profile in loose]
    return found, parts


def _service(graph: Graph, service: Node, loose_profiles: list[Node]) -> Service:
    profiles = graph.values([service], "presents") + loose_profiles
    # In 1.0 a ProcessModel stands between the service and its process.
    processes = graph.reach(graph.values([service], "describedBy") + graph.values(profiles, "hasProcess"), "hasProcess")
    flow = graph.reach(processes, *_CONTROL_FLOW)
    performed = set(graph.values(flow, "process"))
    steps = [
        node
        for node in flow
        if node not in processes and (node in performed or not _PROCESSES.isdisjoint(graph.kinds(node)))
    ]
    grounding = graph.reach(graph.values([service], "supports"), *_GROUNDING_PARTS)

    # The rdf:IDs of a service, its profile and its process tend to repeat the file's name, so they are not used.
    names = graph.texts(profiles, "serviceName") or graph.texts([*profiles, service, *processes], "label", "name")
    name = " ".join(names[0].split()) if names else ""
    descriptions = graph.texts(profiles, "textDescription") or graph.texts([*profiles, service, *processes], "comment")
    operations = [_operation(graph, name, "", profiles + processes)]
    operations += [
        _operation(graph, _name(graph, step), joined(*graph.texts([step], "comment")), [step])
        for step in steps
        if step in graph
    ]
    variables = graph.values(processes + steps, "hasInput", "hasOutput", "hasParameter", "hasLocal")
    return Service(
        key=name if 0 < len(name) <= _LONGEST_KEY else _own_name(service),
        name=name,
        description=joined(*descriptions),
        operations=tuple(operations),
        model=distinct(
            [kind for node in flow for kind in graph.kinds(node) if kind not in _LISTS]
            + [_name(graph, node) for node in steps + variables]
        ),
        grounding=distinct(_fragments(graph.texts(grounding, "operation", "wsdlOperation"))),
        messages=distinct(
            _fragments(graph.texts(grounding, "wsdlInputMessage", "wsdlOutputMessage", "wsdlMessagePart"))
        ),
    )


def _operation(graph: Graph, name: str, description: str, owners: list[Node]) -> Operation:
    inputs, outputs = graph.values(owners, "hasInput"), graph.values(owners, "hasOutput")
    others: list[Node] = []
    for parameter in graph.values(owners, "hasParameter", "hasLocal"):
        kinds = graph.kinds(parameter)
        if parameter not in inputs and parameter not in outputs:
            (inputs if "Input" in kinds else outputs if "Output" in kinds else others).append(parameter)
    return Operation(
        name,
        description,
        inputs=_types(graph, inputs),
        outputs=_types(graph, outputs),
        parameters=_types(graph, others),
        preconditions=_conditions(graph, graph.values(owners, "hasPrecondition")),
        results=_conditions(graph, graph.values(owners, "hasResult", "hasEffect")),
    )


def _types(graph: Graph, parameters: list[Node]) -> tuple[str, ...]:
    terms: list[str] = []
    for parameter in parameters:
        types = [iri for iri in graph.texts([parameter], "parameterType") if not is_blank(iri) and not is_standard(iri)]
        terms += map(local_name, types) if types else [_name(graph, parameter)]
    return distinct(terms)


def _conditions(graph: Graph, conditions: list[Node]) -> tuple[str, ...]:
    """The classes and properties that conditions or effects speak of; failing that, their names."""
    terms: list[str] = []
    for condition in conditions:
        parts = graph.reach([condition], *_EXPRESSION_PARTS)
        predicates = graph.texts(parts, "classPredicate", "propertyPredicate", "builtin")
        for formula in [text for _, text in parts if is_literal(text)] + graph.texts(parts, "expressionData"):
            predicates += _predicates(formula)
        terms += map(local_name, predicates) if predicates else [_name(graph, condition)]
    return distinct(terms)


def _predicates(formula: str) -> list[str]:
    if "xmlns" in formula:
        return _QUOTED_SWRL.findall(formula)
    found = (prefix_form or prefixed_name for prefix_form, prefixed_name in _PREDICATE.findall(formula))
    return [predicate for predicate in found if predicate.lower() not in _CONNECTIVES]


def _name(graph: Graph, node: Node) -> str:
    labels = graph.texts([node], "label", "name")
    return labels[0] if labels else _own_name(node)


def _own_name(node: Node) -> str:
    iri = node[1]
    return "" if is_blank(iri) or is_literal(iri) else local_name(iri)


def _fragments(iris: list[str]) -> list[str]:
    """The names inside WSDL documents, without the documents' own."""
    return [local_name(iri) for iri in iris if "#" in iri.rstrip("#") or iri.isidentifier()]
