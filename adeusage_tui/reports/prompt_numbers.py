"""Numbers a main thread's prompts, which its readers count file by file."""

from typing import NamedTuple

from adeusage_tui.reports.call_rows import CallRow


class _Prompt(NamedTuple):
    answered_at: int
    in_file: int
    key: int
    number: int


class PromptNumbers:
    """Numbers never go backwards. A prompt that got no call still takes one."""

    def __init__(self, is_fork: bool) -> None:
        self._is_fork = is_fork  # its file counts the prompts that it copied
        self._prompts: list[_Prompt] = []
        self.by_key: dict[int, int] = {}

    def forget_from(self, moment: int) -> None:
        while self._prompts and self._prompts[-1].answered_at >= moment:
            self.by_key.pop(self._prompts.pop().key, None)

    def number(self, row: CallRow) -> int:
        """Takes the thread's calls in order. 0 before the first prompt."""
        last = self._prompts[-1] if self._prompts else None
        in_file, key = row.prompt_in_file, row.prompt_key
        if last is None:
            number = min(in_file, 1) if self._is_fork else in_file
        elif not in_file or key in self.by_key or (in_file == last.in_file and not (key and last.key)):
            return last.number
        else:
            number = last.number + max(in_file - last.in_file, 1)
        if number:
            self._prompts.append(_Prompt(row.answered_at, in_file, key, number))
            if key:
                self.by_key[key] = number
        return number
