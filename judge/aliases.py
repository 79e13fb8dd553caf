"""Sites and workers of different releases exchange and store JSON, so its keys never change."""

from pydantic import ConfigDict

# For a model whose code uses a field's name, and whose JSON uses its alias.
JSON_BY_ALIAS = ConfigDict(validate_by_name=True, serialize_by_alias=True)
