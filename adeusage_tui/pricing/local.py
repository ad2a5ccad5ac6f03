"""Which models run on the user's own hardware, where no maker's price applies."""

import re

_LOCAL_SERVER = re.compile(
    r"(?:^|/)(?:ollama(?:_chat)?|lm[-_]?studio|llama[-_.]?cpp|llamafile|(?:hosted_)?vllm|mlx|localai|local)/"
)


def is_local(model: str) -> bool:
    """By the route before its name. Ollama also serves hosted models, under a tag that ends in `cloud`."""
    name = model.strip().lower()
    return bool(_LOCAL_SERVER.search(name)) and not name.endswith("cloud")
