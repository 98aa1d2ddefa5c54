"""Prints "PASSED FAILED SKIPPED": the test cases of one Bazel run.

usage: count_tests.py BUILD_EVENTS.json

The build events name the XML reports of this run alone, cached ones included. A test program that
fails outside its cases, as a crash or a sanitizer's report does, counts as one failure.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def count_program(result: dict[str, Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for output in result.get("testActionOutput", []):
        if output["name"] == "test.xml":
            report = ElementTree.parse(unquote(urlparse(output["uri"]).path))
            counts.update(outcome(case) for case in report.iter("testcase"))
    if result.get("status") != "PASSED":
        counts["failed"] = max(counts["failed"], 1)
    return counts


def main() -> None:
    counts: Counter[str] = Counter()
    for line in Path(sys.argv[1]).read_text().splitlines():
        if result := json.loads(line).get("testResult"):
            counts += count_program(result)
    print(counts["passed"], counts["failed"], counts["skipped"])


if __name__ == "__main__":
    main()
