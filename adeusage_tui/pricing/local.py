"""Which models run on the user's own hardware, where no maker's price applies."""

import re

_SERVERS = r"ollama|lm[-_ ]?studio|llama[-_.]?(?:cpp|server|swap)|llamafile|vllm|sglang|o?mlx|localai"
# Users name their own routes, such as `my-ollama` or `vllm2`.
_LOCAL_SERVER = re.compile(rf"(?:^|/)(?![^/]*cloud)(?:(?:[^/]*[-_ ])?(?:{_SERVERS})(?:[-_ \d][^/]*)?|local)/")
_LOCAL_ADDRESS = re.compile(r"[/@](?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(?:[:/]|$)|:(?:11434|1234)(?:/|$)")
_NEVER_LOCAL = re.compile(r"(?:^|/)(?:claude|gpt-\d|o\d|gemini|grok)")


def is_local(model: str) -> bool:
    """By the route before its name. Ollama also serves hosted models, under a tag that ends in `cloud`."""
    name = model.strip().lower()
    return bool(_LOCAL_SERVER.search(name)) and not name.endswith("cloud")


def with_route(route: str | None, model: str) -> str:
    """A model's name for a CLI that stores the route apart. Only a local route is put before it.

    A route that is just called `local` may also be a gateway, as it must be for a model that cannot be downloaded.
    """
    if not (route and model) or is_local(model) or (route.lower() == "local" and _NEVER_LOCAL.search(model.lower())):
        return model
    return routed if is_local(routed := f"{route}/{model}") else model


def route_at(address: str) -> str:
    """`local` for an address on the same machine, or at the port of Ollama or LM Studio."""
    return "local" if _LOCAL_ADDRESS.search(address) else ""
