"""Writes the tables that named_calls.h declares."""
from typing import Iterator, List

from rules import Call, Rules


def named_table(calls: List[Call], rules: Rules) -> Iterator[str]:
    canonical = {call.name: call.canonical for call in calls}
    yield '#include "core/api/named_calls.h"\nconst struct named_call named_calls[CALL_COUNT] = {'
    for name, (twin, *selectors) in rules.named.items():
        listed = ", ".join("SELECT_" + selector.upper() for selector in selectors) or "0"
        yield (f"    [CALL_{name}] = {{CALL_{canonical[twin]}, 1, {int('each' in selectors)}, "
               f"{int(name.endswith('EXT'))}, {{{listed}}}}},")
    yield "};\nconst uint16_t desktop_calls[CALL_COUNT] = {"
    in_desktop = [call for call in calls if any(
        origin.startswith("GL_VERSION_") and origin[11].isdigit()
        for origin in call.command.origins)]
    names = {call.name for call in in_desktop}
    renamed = {call.canonical: call.name for call in in_desktop if call.canonical not in names}
    yield from (f"    [CALL_{model}] = CALL_{name}," for model, name in renamed.items())
    yield "};"
