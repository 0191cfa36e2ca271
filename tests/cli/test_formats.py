import json

GOOD = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$\n"
BAD = "Then\n$$ (x + 1)^2 = x^2 - 2x + 1 $$\n"


def results(run, text, *options):
    log = run("check", "--format", "sarif", *options, files={"my notes.md": text}).report
    assert log["version"] == "2.1.0"
    return log["runs"][0]["results"]


def test_concise_has_one_line_for_each_failure(run):
    (line,) = run("check", "--format", "concise", files={"notes.md": GOOD + BAD}).out.splitlines()
    assert line.startswith("notes.md:3:") and ": refuted; fails at x = " in line
    assert run("check", "--format", "concise", files={"notes.md": GOOD}).out == ""


def test_sarif_locates_a_refuted_step(run):
    (result,) = results(run, GOOD + BAD)
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["level"]) == ("refuted", "error")
    assert place["artifactLocation"]["uri"] == "my%20notes.md" and place["region"]["startLine"] == 3
    assert results(run, GOOD) == [] and results(run, GOOD, "-v")[0]["ruleId"] == "proved"


def test_a_fingerprint_survives_a_move_and_tells_steps_apart(run):
    prints = [
        results(run, text)[0]["partialFingerprints"] for text in (BAD, GOOD + BAD, BAD.replace("x", "y"))
    ]
    assert prints[0] == prints[1] != prints[2]


def test_sarif_gives_no_line_for_a_notebook(run):
    cells = [{"cell_type": "markdown", "source": BAD}]
    log = run("check", "--format", "sarif", files={"a.ipynb": json.dumps({"cells": cells})}).report
    (result,) = log["runs"][0]["results"]
    assert result["message"]["text"].startswith("cell 1, line 2: refuted")
    assert "region" not in result["locations"][0]["physicalLocation"]
