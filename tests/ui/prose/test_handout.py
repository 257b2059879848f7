import shutil
import subprocess

import pytest
from msgspec.structs import replace

from playground.core.errors import PlaygroundError
from playground.core.progress import Cancelled, watched_by
from playground.engine.evaluate import evaluate
from playground.engine.headlines import headlines
from playground.lessons.challenges import Challenge, Goal
from playground.lessons.handout import Choice, Staged, sections_of
from playground.lessons.homework.terms import Homework
from playground.lessons.lesson import Illustration, Lesson, Question, Step
from playground.lessons.rules import unsealed
from playground.lessons.setups import Setup
from playground.ui.export.handout import write_handout
from playground.ui.prose.handout_dialog import HandoutDialog

QUESTION = Question(
    "Which?", "Revealed: [[overfitting]].", ("Up", "Down"), 1, then=Setup(set={"degree": 9})
)
CHALLENGE = Challenge(
    (Goal("test_error", below=0.9),),
    hint="Hinted.",
    debrief="Debriefed.",
    solution=Setup(set={"degree": 4}),
)
STEPS = (
    Step("Ask", "The [[residuals]] $r_n$ fit {train_error}.", controls=(), question=QUESTION),
    Step("Carry on", "More.", controls=()),
    Step("Win", "Try.", controls=("degree",), challenge=CHALLENGE, setup=Setup(set={"degree": 7})),
    Step("Look again", "Still.", controls=()),
    Step("Recap", "- Done", controls=(), setup=Setup(set={"degree": 4})),
)
LESSON = Lesson(title="A <b> & *lesson*", steps=STEPS)


def pages_of(path):
    assert b"/MediaBox [0 0 595" in path.read_bytes()
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, check=True
    ).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


@pytest.fixture
def printed(qapp, tmp_path):
    def printed(lesson, answers=False):
        write_handout(lesson, tmp_path / "a.pdf", answers)
        return pages_of(tmp_path / "a.pdf")

    return printed


def score(step, role):
    return headlines(evaluate(unsealed(LESSON.start(step))))[role].value


def test_only_the_copy_with_the_answers_gives_any(printed):
    pages = printed(LESSON)
    plain, full = " ".join(pages), " ".join(printed(LESSON, answers=True))
    common = LESSON.title, f"fit {score(0, 'train')}.", "Down", "Test error under 0.9", "Residual."
    for text in common:
        assert text in plain and text in full
    secrets = "Revealed", "Hinted", "Debriefed", "M = 9", "M = 4", "Overfitting."
    for text in (*secrets, f"test {score(3, 'test')}", f"under 0.9: {score(4, 'test')}"):
        assert text in full and text not in plain
    assert "Which?" in pages[0] and "Carry on" not in pages[0]
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, start=1))


@pytest.mark.parametrize("answers", [False, True])
def test_the_right_choice_is_ticked_only_with_the_answers(answers):
    parts = [each for section in sections_of(LESSON, answers) for each in section]
    assert [each.ticked for each in parts if isinstance(each, Choice)] == [False, answers]
    assert sum(isinstance(each, Staged) for each in parts) == (7 if answers else 3)


def test_a_step_stays_on_one_page_unless_none_would_hold_it(printed):
    picture = Illustration(drawing="folds")
    steps = [Step(f"Step{n}", "Words.\n\n" * 4 * n + f"End{n}", picture) for n in (1, 2, 3, 4)]
    long = Step("Long", "\n\n".join(f"Line{n}." for n in range(90)), picture)
    pages = printed(Lesson(title="T", steps=(*steps, long)))
    for n in (1, 2, 3, 4):
        assert [f"Step{n}" in page for page in pages] == [f"End{n}" in page for page in pages]
    assert all(f"Line{n}." in " ".join(pages) for n in range(90))


def test_each_kind_of_stage_is_printed(printed):
    setups = {
        "Complexity curve": Setup(stage="chart"),
        "Weight Value": Setup(stage="inside"),
        "not spam": Setup(data="spam", stage="gallery"),
        "Blank": Setup(data="blank", stage="chart"),
    }
    steps = tuple(Step("Blank", controls=(), setup=setup) for setup in setups.values())
    text = " ".join(printed(Lesson(title="T", steps=steps)))
    assert [words for words in setups if words not in text] == []


def test_a_students_copy_has_no_answers_and_a_cancelled_export_no_file(qapp, tmp_path):
    with pytest.raises(PlaygroundError, match="student's copy"):
        write_handout(replace(LESSON, homework=Homework()), tmp_path / "a.pdf", answers=True)

    def cancel_late(done):
        if done and done >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel_late):
        write_handout(replace(LESSON, steps=STEPS[1:2]), tmp_path / "a.pdf")
    assert not list(tmp_path.glob("*.p*"))


def test_the_window_exports_in_the_background(user, tmp_path):
    user.window.lesson.start(replace(LESSON, steps=STEPS[:1]))
    user.wait().menu("Lessons", "Export a handout…")
    dialog = user.window.findChild(HandoutDialog)
    user.press("With the answers", dialog)
    user.answer_file_dialog(tmp_path / "a.pdf")
    user.press("Save…", dialog)
    assert user.notice == "Wrote a.pdf."
    assert "Revealed" in pages_of(tmp_path / "a.pdf")[0]
