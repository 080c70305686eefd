#!/usr/bin/env python3
"""Measure what rlhf learns when a model that sees nothing else answers its briefs.

`prepare` makes a scratch project for each case under WORK and writes
WORK/briefs.jsonl. Have a model answer each line as {"id","answer"} in
WORK/answers.jsonl; `score` then applies the answers and prints the figures.
"""

import argparse
import json
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from score import Project, Row, lines, load, parse, share

MESSAGES_A_SESSION = 20


def cases(suite: str, data: Path) -> dict[str, list[Row]]:
    """The rows of each scratch project, by its name."""
    rows = load(data / f"{suite}.jsonl")
    grouped: dict[str, list[Row]] = defaultdict(list)
    for number, row in enumerate(rows):
        grouped[row["source"].replace("/", "-") if suite == "prompts" else f"{number:03}"].append(row)
    return grouped


def open_project(binary: str, work: Path, name: str) -> Project:
    (work / name).mkdir(parents=True, exist_ok=True)
    return Project(binary, work / name)


def write_transcripts(p: Project, rows: list[Row], start: datetime) -> None:
    """Write messages as Claude Code does, each after the reply that it answers."""
    folder = Path(p.env["HOME"]) / ".claude/projects/app"
    folder.mkdir(parents=True, exist_ok=True)
    for number, row in enumerate(rows):
        session = f"session-{number // MESSAGES_A_SESSION}"
        common = {
            "sessionId": session,
            "cwd": str(p.root),
            "timestamp": (start + timedelta(minutes=number)).isoformat(),
        }
        reply = {"type": "assistant", "message": {"content": [{"type": "text", "text": row.get("previous") or ""}]}}
        typed = {"type": "user", "uuid": f"m{number}", "origin": {"kind": "human"}, "message": {"content": row["text"]}}
        with (folder / f"{session}.jsonl").open("a", encoding="utf-8") as file:
            file.write(lines([common | reply, common | typed]))


def prepare(suite: str, binary: str, data: Path, work: Path) -> Row:
    briefs: list[Row] = []
    messages = 0
    for name, rows in cases(suite, data).items():
        p = open_project(binary, work, name)
        start = datetime.now(UTC) - timedelta(days=1)
        if suite == "pairs":
            p.learn([rows[0]["a"]])
            rows, start = [{"text": rows[0]["b"]}], datetime.now(UTC)
        elif suite == "guards":
            rows = [{"text": rows[0]["correction"]}]
        write_transcripts(p, rows, start)
        own = parse(p.run("reflect", "--prepare"))
        (work / name / "ids.json").write_text(json.dumps([brief["id"] for brief in own]))
        briefs, messages = briefs + own, messages + len(rows)
    (work / "briefs.jsonl").write_text(lines(briefs), encoding="utf-8")
    return {"briefs": len(briefs), "messages": messages, "characters": sum(len(brief["prompt"]) for brief in briefs)}


def score(suite: str, binary: str, data: Path, work: Path) -> Row:
    answers = {row["id"]: row for row in load(work / "answers.jsonl")}
    good: Counter[str] = Counter()
    total: Counter[str] = Counter()
    learned = []
    for name, rows in cases(suite, data).items():
        p = open_project(binary, work, name)
        ids = json.loads((work / name / "ids.json").read_text())
        changes = (
            json.loads(p.run("reflect", "--json", "--apply", "-", stdin=lines(answers[i] for i in ids)))["changes"]
            if ids
            else []
        )
        learned += [{"project": name, **change} for change in changes]
        if suite == "pairs":
            actions = {change["action"] for change in changes}
            active = len(json.loads(p.run("list", "--json")))
            judged = (
                "opposite"
                if "superseded" in actions
                else "different"
                if active == 2
                else "same"
                if "merged" in actions
                else ""
            )
            total["right"] += 1
            good["right"] += judged == rows[0]["relation"]
        elif suite == "guards":
            allowed = "near_miss_blocked" if rows[0]["checkable"] else "uncheckable_blocked"
            for figure, calls in (("violation_blocked", rows[0]["block"]), (allowed, rows[0]["allow"])):
                for call in calls:
                    total[figure] += 1
                    good[figure] += p.stops(call, f"later-{total.total()}")
    (work / "learned.jsonl").write_text(lines(learned), encoding="utf-8")
    figures = {figure: f"{good[figure]}/{count} = {share(good[figure], count)}" for figure, count in total.items()}
    return {**figures, "changes": dict(Counter(change["action"] for change in learned))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["prepare", "score"])
    parser.add_argument("suite", choices=["prompts", "guards", "pairs"])
    parser.add_argument("binary", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--data", type=Path, default=Path(__file__).parent)
    options = parser.parse_args()
    step = prepare if options.step == "prepare" else score
    print(json.dumps(step(options.suite, str(options.binary.resolve()), options.data, options.work.resolve())))
