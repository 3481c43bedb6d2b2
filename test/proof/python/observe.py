"""Runs the `run(first, second, registry)` of each source on standard input, with each call failing in turn."""

import itertools
import json
import sys

import fake_bindings
from fake_bindings import Handle, Ledger


def handles_in(value: object) -> list[Handle]:
    if isinstance(value, (list, tuple)):
        return [handle for item in value for handle in handles_in(item)]
    return [value] if isinstance(value, Handle) else []


def run_once(code, flags: tuple[bool, bool], failing: tuple[bool, int] | None) -> tuple[dict, Ledger]:
    ledger = fake_bindings.ledger = Ledger(failing, has_context=flags[0])
    names: dict = {"__name__": "case"}
    exec(code, names)
    result = None
    try:
        result = names["run"](*flags, ledger.kept)
        outcome = f"returns {[item for item in result if not isinstance(item, Handle)] if isinstance(result, tuple) else result}"
    except Exception as error:
        outcome = f"raises {type(error).__name__}: {error}"
    handed_on = handles_in([result, ledger.kept])
    for handle in handed_on:
        ledger.use("the caller", handle)
    is_pushed = any(context.kind == "pushed" for context in ledger.contexts)
    states = {"device": ledger.device != 0, "context stack": is_pushed, "capture": bool(ledger.captures)}
    observed = {
        "outcome": outcome,
        "steps": ledger.steps,
        "faults": ledger.faults,
        "leaks": [{"kind": handle.kind, "line": handle.line} for handle in ledger.live.values() if handle not in handed_on],
        "states": [name for name, is_changed in states.items() if is_changed],
    }
    return observed, ledger


def observe(source: str) -> dict:
    code = compile(source, "case.py", "exec")
    runs = {}
    for flags in itertools.product((False, True), repeat=2):
        runs[f"{flags}, nothing fails"], ledger = run_once(code, flags, None)
        for undoes, count in ledger.counts.items():
            for ordinal in range(1, count + 1):
                name = f"{flags}, {'release' if undoes else 'step'} {ordinal} fails"
                runs[name], _ = run_once(code, flags, (undoes, ordinal))
    return runs


fake_bindings.install()
json.dump([observe(source) for source in json.load(sys.stdin)], sys.stdout)
