from pathlib import Path

import pytest

import stook

CATALOGUE = Path(__file__).parents[2] / "examples" / "services"
FAMILIES = {
    frozenset({"billing.wsdl", "payments.yaml", "refunds.yaml"}),
    frozenset({"carrier-rates.wsdl", "shipments.yaml", "tracking.json"}),
    frozenset({"email.yaml", "notifications.json", "sms.yaml"}),
    frozenset({"helpdesk.json", "login.yaml", "users.yaml"}),
}


def files_by_cluster(model):
    return {
        frozenset(each.id.partition("#")[0] for each in model.assignments if each.cluster == cluster.id)
        for cluster in model.clusters
    }


@pytest.mark.parametrize(
    "options",
    [{}, {"view": "text"}, {"view": "functional"}, {"method": "kmeans", "metric": "weighted-jaccard"}],
    ids=str,
)
def test_a_mixed_catalogue_falls_into_its_families(options):
    assert files_by_cluster(stook.cluster(CATALOGUE, 4, **options)) == FAMILIES


def test_operations_can_be_the_records():
    model = stook.cluster(CATALOGUE, 4, unit="operation")
    assert len(model.assignments) == 24
    assert files_by_cluster(model) == FAMILIES


def test_functional_clusters_are_named_by_their_signatures():
    assert all(" → " in each.label for each in stook.cluster(CATALOGUE, 4, view="functional").clusters)


@pytest.mark.parametrize("view", ["text", "functional", "all"])
@pytest.mark.parametrize("with_ontologies", [False, True])
def test_lda_is_pure_on_cassars_services(corpus, view, with_ontologies):
    folder = corpus("owls-tc3")
    model = stook.cluster(folder / "files", 50, "lda", view=view, ontology=[folder / "ontology"] * with_ontologies)
    assert model.evaluate(folder / "labels.csv").scores["purity"] >= 0.88
