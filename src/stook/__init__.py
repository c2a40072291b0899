"""Named clusters from spreadsheets, crawls and API descriptions.

Names are imported when first used, so that the command line and the readers' workers start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stook import metrics as metrics
    from stook.document import Document as Document
    from stook.errors import StookError as StookError
    from stook.estimators.agglomerative import Agglomerative as Agglomerative
    from stook.estimators.kmeans import GlobalKMeans as GlobalKMeans
    from stook.estimators.kmeans import KMeans as KMeans
    from stook.estimators.pddp import PDDP as PDDP
    from stook.estimators.symbolic import SymbolicKMeans as SymbolicKMeans
    from stook.estimators.topics import LDA as LDA
    from stook.estimators.topics import PLSA as PLSA
    from stook.estimators.vectorizer import Vectorizer as Vectorizer
    from stook.model.api import cluster as cluster
    from stook.model.api import edit as edit
    from stook.model.api import load as load
    from stook.model.api import read as read
    from stook.model.model import Model as Model
    from stook.model.queries import Query as Query

__version__ = "0.1.0"

_HOMES = {
    "cluster": "model.api",
    "load": "model.api",
    "edit": "model.api",
    "read": "model.api",
    "Model": "model.model",
    "Query": "model.queries",
    "Document": "document",
    "StookError": "errors",
    "Agglomerative": "estimators.agglomerative",
    "GlobalKMeans": "estimators.kmeans",
    "KMeans": "estimators.kmeans",
    "LDA": "estimators.topics",
    "PDDP": "estimators.pddp",
    "PLSA": "estimators.topics",
    "SymbolicKMeans": "estimators.symbolic",
    "Vectorizer": "estimators.vectorizer",
}
__all__ = [*_HOMES, "metrics"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'stook' has no attribute {name!r}")
    return getattr(import_module(f"stook.{_HOMES[name]}"), name) if name in _HOMES else import_module(f"stook.{name}")


def __dir__() -> list[str]:
    return sorted(__all__)
