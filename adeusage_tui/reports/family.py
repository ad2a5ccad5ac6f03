"""Every task's place in its tree."""

from collections.abc import Mapping


class Family:
    """A task whose parent is not among the tasks is a root, and so is the lowest id of a cycle."""

    def __init__(self, named_parents: Mapping[str, str]) -> None:
        self.parents = {task: parent for task, parent in named_parents.items() if parent in named_parents}
        self.roots = {task: task for task in named_parents if task not in self.parents}
        for task in list(self.parents):
            if task not in self.roots:
                self._climb(task)
        self.children: dict[str, list[str]] = {}
        for task, parent in self.parents.items():
            self.children.setdefault(parent, []).append(task)

    def _climb(self, task: str) -> None:
        path: dict[str, int] = {}
        while task not in self.roots and task not in path:
            path[task] = len(path)
            task = self.parents[task]
        if task in path:
            task = min(list(path)[path[task] :])
            del self.parents[task]
        self.roots.update(dict.fromkeys(path, self.roots.get(task, task)))

    def members(self, task: str) -> list[str]:
        """The task and all beneath it, each after its parent."""
        found = [task]
        for member in found:
            found += self.children.get(member, ())
        return found
