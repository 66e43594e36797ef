"""Reading from and writing to lists, dictionaries and objects."""

from itertools import islice

from holdsup.audit.code.tracing.modules import Node
from holdsup.audit.code.tracing.values import ANY_KEY, Context, Kind, Value, alternatives, only

MOST_KEYS = 12
MOST_ITEMS = 60


def either(options: list[Value], node: Node, context: Context) -> Value:
    distinct = list(dict.fromkeys(options))
    if len(distinct) == 1:
        return distinct[0]
    return Value(Kind.CHOICE if distinct else Kind.UNKNOWN, node, context, inputs=distinct)


def key_of(index: Value) -> str:
    """The slot that an index names. Formatted text keeps its fixed words, which often name the metric."""
    index = only(index)
    if index.kind is Kind.LITERAL and index.text:
        return index.text
    return ANY_KEY + index.text if index.name == "JoinedStr" else ANY_KEY


def slot_of(holder: Value, key: str, node: Node, context: Context) -> Value:
    if holder.slots is None:
        holder.slots = {}
    if key not in holder.slots:
        holder.slots[key] = Value(Kind.SLOT, node, context, key)
    return holder.slots[key]


def store(target: Value, key: str, value: Value, node: Node, context: Context) -> None:
    for holder in alternatives(target):
        # `table[a][b] = v` changes `table`, even if what `table[a]` holds is not known.
        while holder.kind in (Kind.ITEM, Kind.ATTRIBUTE) and holder.receiver:
            if key == ANY_KEY and holder.kind is Kind.ITEM:
                key = key_of(holder.inputs[0])
            holder = only(holder.receiver)
        if holder.kind not in (Kind.LITERAL, Kind.IMPORT, Kind.FUNCTION):
            slot_of(holder, key, node, context).inputs.append(value)


def append(target: Value, value: Value, node: Node, context: Context) -> None:
    for holder in alternatives(target):
        if holder.kind is Kind.SEQUENCE:
            holder.inputs.append(value)
            holder.name = "grown"
        else:
            store(holder, ANY_KEY, value, node, context)


def item_of(target: Value, index: Value, node: Node, context: Context) -> Value:
    found: list[Value] = []
    keys = [key_of(option) for option in alternatives(index)[:MOST_KEYS]]
    for holder in alternatives(target):
        held = _held(holder, keys, index)
        if not held and holder.kind is Kind.MAPPING and holder.name == "defaultdict":
            held = [slot_of(holder, keys[0] if keys else ANY_KEY, node, context)]
            held[0].inputs.append(Value(Kind.MAPPING, node, context, "defaultdict"))
        if not held:
            return either([*found, Value(Kind.ITEM, node, context, "", [index], target)], node, context)
        found += held
    return either(found, node, context)


def _held(holder: Value, keys: list[str], index: Value) -> list[Value]:
    if holder.kind is Kind.SEQUENCE and index.name != "Slice":
        position, items = index.literal, holder.inputs
        if type(position) is int and not holder.name and -len(items) <= position < len(items):
            return [items[position], *holder.stored]
        return [*items[:MOST_ITEMS], *holder.stored]
    slots = holder.slots or {}
    exact = [slots[key] for key in keys if key in slots and not key.startswith(ANY_KEY)]
    if holder.kind is not Kind.MAPPING or exact:
        return exact
    if any(key.startswith(ANY_KEY) for key in keys):
        return holder.stored
    return [slot for key, slot in islice(slots.items(), MOST_ITEMS) if key.startswith(ANY_KEY)]


def element_of(target: Value, node: Node, context: Context) -> Value:
    """What a loop over the target yields."""
    found: list[Value] = []
    for holder in alternatives(target):
        if holder.kind is Kind.SEQUENCE and holder.inputs:
            found += holder.inputs[:MOST_ITEMS]
        elif holder.kind is Kind.MAPPING and holder.slots:
            found += keys_of(holder, node, context)
        else:
            found.append(Value(Kind.ELEMENT, node, context, receiver=holder))
    return either(found, node, context)


def keys_of(mapping: Value, node: Node, context: Context) -> list[Value]:
    keys = list(mapping.slots or ())
    if len(keys) > MOST_KEYS or any(key.startswith(ANY_KEY) for key in keys):
        return [Value(Kind.UNKNOWN, node, context)]
    return [Value(Kind.LITERAL, node, context, literal=key) for key in keys]


def part_of(target: Value, position: int, count: int, node: Node, context: Context) -> Value:
    found = []
    for holder in alternatives(target):
        if holder.kind is Kind.SEQUENCE and not holder.name and len(holder.inputs) == count:
            found.append(holder.inputs[position])
        elif holder.kind is not Kind.LITERAL:
            found.append(Value(Kind.PART, node, context, receiver=holder, literal=position))
    return either(found, node, context)


def container_method(call: Value) -> Value | None:
    """The result of a method of a list or a dictionary, or None if the call is something else."""
    target, node, context = call.receiver, call.node, call.context
    if target is None or target.kind is Kind.IMPORT:
        return None
    if call.name in ("append", "extend") and len(call.inputs) == 1:
        append(target, call.inputs[0], node, context)
        return call
    mappings = [holder for holder in alternatives(target) if holder.kind is Kind.MAPPING]
    if not mappings:
        return None
    if call.name == "update":
        for key, value in (call.keywords or {}).items():
            store(target, key, value, node, context)
        for mapping in mappings if call.inputs else ():
            merge_into(mapping, call.inputs[0])
        return call
    if call.name == "setdefault" and len(call.inputs) == 2:
        store(target, key_of(call.inputs[0]), call.inputs[1], node, context)
    if call.name in ("get", "pop", "setdefault") and call.inputs:
        return item_of(target, call.inputs[0], node, context)
    held = [slot for mapping in mappings for slot in mapping.stored]
    if call.name == "values" and held:
        return Value(Kind.SEQUENCE, node, context, "grown", held)
    if call.name == "items" and held:
        pair = [either(keys_of(mappings[0], node, context), node, context), either(held, node, context)]
        return Value(Kind.SEQUENCE, node, context, "grown", [Value(Kind.SEQUENCE, node, context, "", pair)])
    return target if call.name in ("keys", "copy") else None


def merge_into(mapping: Value, other: Value) -> None:
    for source in alternatives(other):
        entries = source.slots if source.kind is Kind.MAPPING and source.slots else {ANY_KEY: source}
        for key, value in list(entries.items()):
            slot_of(mapping, key, value.node, value.context).inputs.append(value)


def builtin_result(call: Value) -> Value | None:
    """The result of a function that only rearranges its arguments, or None for any other."""
    name, node, context, inputs = call.name, call.node, call.context, call.inputs
    if name in ("dict", "OrderedDict", "defaultdict"):
        mapping = Value(Kind.MAPPING, node, context, name)
        if inputs and name != "defaultdict":
            merge_into(mapping, inputs[0])
        for key, value in (call.keywords or {}).items():
            store(mapping, key, value, value.node, context)
        return mapping
    if not inputs:
        return Value(Kind.SEQUENCE, node, context, "grown") if name == "list" else None
    if name in ("zip", "enumerate"):
        parts = [element_of(each, node, context) for each in (inputs if name == "zip" else inputs[:1])]
        if name == "enumerate":
            parts.insert(0, Value(Kind.CALL, node, context, "range"))
        rows = Value(Kind.SEQUENCE, node, context, "grown", [Value(Kind.SEQUENCE, node, context, "", parts)])
        rows.receiver = inputs[0]
        return rows
    if name in ("list", "tuple", "tqdm", "iter", "reversed", "deepcopy", "compile", "DataParallel"):
        return inputs[0]
    return element_of(inputs[0], node, context) if name == "next" else None
