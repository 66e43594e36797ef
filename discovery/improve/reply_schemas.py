"""Short ways to write the JSON schema of a model's reply."""

TEXT = {"type": "string"}


def record(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: object, **bounds: int) -> dict[str, object]:
    return {"type": "array", "items": item, **bounds}
