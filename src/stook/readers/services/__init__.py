"""Service descriptions in any of their formats, and the ontologies that they lean on.

Reading has three steps: a glance at a file's first bytes, the parsing of each likely file (which may run in another
process), and one assembly of them all, because a service can span files. No parser is imported until it is needed.
"""

from stook.readers.services.assembly import assemble
from stook.readers.services.dispatch import parse_service_file
from stook.readers.services.parsed import ServiceFile
from stook.readers.services.recognition import SERVICE_SUFFIXES, may_be_service

__all__ = ["SERVICE_SUFFIXES", "ServiceFile", "assemble", "may_be_service", "parse_service_file"]
