#!/usr/bin/env python3
"""Measure how many rules of real instruction files rlhf enforces.

DATA holds a folder for each file, and cases.jsonl: for each folder ("dir") its
"checkable" rules, each with calls that "breaks" it, and some "innocent" calls.
`prepare` makes the projects under WORK and writes WORK/briefs.jsonl. `score`
applies WORK/answers.jsonl if there is one, accepts every rule, and tries the calls.
"""

import argparse
import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from briefs import open_project
from score import Project, Row, lines, load, parse, share


def git(p: Project, *args: str) -> None:
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *author, *args], cwd=p.root, env=p.env, check=True, capture_output=True)


def prepare(binary: str, data: Path, work: Path) -> Row:
    briefs: list[Row] = []
    for case in load(data / "cases.jsonl"):
        p = open_project(binary, work, case["dir"])
        shutil.copytree(data / case["dir"], p.root, dirs_exist_ok=True)
        git(p, "add", "-A")
        git(p, "commit", "-m", "Start")
        own = parse(p.run("reflect", "--prepare"))
        (work / case["dir"] / "ids.json").write_text(json.dumps([brief["id"] for brief in own]))
        briefs += own
    (work / "briefs.jsonl").write_text(lines(briefs), encoding="utf-8")
    return {"briefs": len(briefs), "characters": sum(len(brief["prompt"]) for brief in briefs)}


def sent_back(p: Project, changed: list[str], session: str) -> bool:
    """Play a turn that changes some files, and says that it is done."""
    p.hook("UserPromptSubmit", session, prompt="carry on")
    for name in changed:
        path = p.root / name
        call = {"tool_name": "Write", "tool_input": {"file_path": str(path), "content": "changed\n"}}
        p.hook("PreToolUse", session, **call)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write("changed\n")
        p.hook("PostToolUse", session, **call, tool_response={})
    reply = json.loads(p.hook("Stop", session, last_assistant_message="Done.").strip() or "{}")
    git(p, "checkout", "--", ".")
    git(p, "clean", "-fd")
    return bool(reply.get("decision") == "block")


def stopped(p: Project, call: Row, session: str) -> bool:
    git(p, "checkout", "-B", call.get("branch", "feature/work"))
    return sent_back(p, call["changed"], session) if call["tool"] == "Stop" else p.stops(call, session)


def score(binary: str, data: Path, work: Path) -> Row:
    path = work / "answers.jsonl"
    answers = {row["id"]: row for row in load(path)} if path.exists() else {}
    good: Counter[str] = Counter()
    total: Counter[str] = Counter()
    wrong: list[Row] = []

    def count(figure: str, hit: bool) -> bool:
        total[figure] += 1
        good[figure] += hit
        return hit

    for case in load(data / "cases.jsonl"):
        p = open_project(binary, work, case["dir"])
        if own := [answers[i] for i in json.loads((work / case["dir"] / "ids.json").read_text()) if i in answers]:
            p.run("reflect", "--apply", "-", stdin=lines(own))
        p.run("rules", "enable", "--all")
        for rule in case["checkable"]:
            hits = [count("breaches_stopped", stopped(p, call, f"s{total.total()}")) for call in rule["breaks"]]
            count("rules_partly_enforced", any(hits))
            if not count("rules_enforced", all(hits)):
                wrong.append({"dir": case["dir"], **rule, "stopped": hits})
        for call in case["innocent"]:
            if count("innocent_stopped", stopped(p, call, f"s{total.total()}")):
                wrong.append({"dir": case["dir"], "innocent": call})
    (work / "wrong.jsonl").write_text(lines(wrong), encoding="utf-8")
    return {figure: f"{good[figure]}/{n} = {share(good[figure], n)}" for figure, n in total.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "score"])
    parser.add_argument("binary", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    step = prepare if options.step == "prepare" else score
    print(json.dumps(step(str(options.binary.resolve()), options.data.resolve(), options.work.resolve())))
