"""The object stores that a camera can upload recordings to."""

from edgemcp.camera.writing.rest_items import Collection
from edgemcp.common.json import Json
from edgemcp.common.redaction import mask_query
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.shapes import records

REMOTE_STORAGE = RestApi("remote-object-storage", 1)
STORE_KINDS = ("s3", "azure")


def _without_signatures(destination: Json) -> Json:
    """Azure hands out URLs whose query is the SAS token."""
    for store in records(list(filter(None, map(destination.get, STORE_KINDS)))):
        if isinstance(store.get("url"), str):
            store["url"] = mask_query(store["url"])
    return destination


DESTINATIONS = Collection(
    REMOTE_STORAGE,
    "destinations",
    "storage destination",
    names=("description",),
    secrets=("s3.accessKeyId", "s3.secretAccessKey", "s3.sessionToken", "azure.sharedKey", "azure.sas"),
    tidy=_without_signatures,
)
