"""A team's own numbers, and through them the CSV reader that other formats share."""
from synth.batch import run_each

SAVED = {
    "titled": 'sep=;\r\n"Night 12\r\n;;\r\n Unit ; METRIC ;Value\r\n'
              "s;load;4,25\r\n;;\r\n;score;18.250",
    "tabs": "metric\tvalue\tunit\rload\t 4.25 \ts\r\rscore\t18 250\r",
    "grouped": 'metric,value,unit,note\nload,4.25,s,"two\nlines"\nscore,"18,250",,\n',
    "joined": "metric,value,unit\nuser.load,425E-2,s\nmetric,value,unit\nscore,+18250\n",
}


def numbers(run):
    return {key: (m["value"], m["unit"], m["better"]) for key, m in run.metrics.items()}


def test_headers_and_grouped_digits_as_spreadsheets_write_them(sppipe):
    expected = {("user.load", ""): (4.25, "s", "lower"), ("user.score", ""): (18250, "", "lower")}
    for name, run in run_each(sppipe, SAVED).items():
        assert (name, numbers(run), run["issues"]) == (name, expected, [])


def test_bad_rows_are_issues_and_never_zero(sppipe):
    run = sppipe.analyse('metric,scope,better,value\nfps,"a\nb",Higher,60\nblank,,,\nword,,,n/a\n'
                         'two_ways,,,"1,234"\nsplit,,,4,25\nway,,up,1\ntwice,,,1\ntwice,,,2\n'
                         "same,,,3\nsame,,,3\n")
    assert numbers(run) == {("user.fps", "a\nb"): (60, "", "higher"),
                            ("user.same", ""): (3, "", "lower")}
    messages = run.issues("corrupt")
    assert [int(message.split()[1].rstrip(":")) for message in messages] == [4, 5, 6, 7, 8, 10, 12]
    assert '"1,234" can mean 1234 or 1.234' in messages[2]


def test_files_are_joined_and_a_trim_does_not_apply(sppipe):
    sppipe.write("night/a.csv", "metric,value\nload,4\n")
    sppipe.write("night/b.csv", "metric,value\nscore,7\n")
    sppipe.write("night/README.md", "Write:\n```\nmetric,value\nload,1\nscore,2\n```\n")
    for trim in ["trim.start=2s", "trim.marker=Gameplay"]:
        run = sppipe.run("night", "--set", trim)
        assert (run.value("user.load"), run.value("user.score"), run["issues"]) == (4, 7, [])
