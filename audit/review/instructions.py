"""What a reviewer is told, be it the built-in loop, an agent that holdsup starts, or the user's own."""

from importlib.resources import files


def guide(*parts: str) -> str:
    folder = files(__package__).joinpath("prompts")
    return "\n".join(folder.joinpath(f"{part}.md").read_text("utf-8") for part in parts or ("reviewer",))


def skill() -> str:
    return guide("skill", "commands", "reviewer")
