"""Setting homework, and marking it."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from playground.cli import main
from playground.core.data.dataset import Role
from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.edits import point_edits
from playground.engine.edits.splitting import without_test_points
from playground.engine.evaluate import evaluate
from playground.engine.validation.cross_validation import validate
from playground.files.experiments.saving import restored, saved_form
from playground.lessons.advice import faults_of
from playground.lessons.challenges import Goal
from playground.lessons.course import lesson_named
from playground.lessons.handout import Prose, sections_of
from playground.lessons.homework import marking, setting
from playground.lessons.homework.answer_files import SavedAnswer
from playground.lessons.homework.answers import StepAnswers
from playground.lessons.homework.identity import name_key
from playground.lessons.homework.mark_sheet import mark_folder
from playground.lessons.homework.personal import challenges_in, own_lesson, seeds_for, varied
from playground.lessons.homework.setting import handed_out, prepared, save_homework
from playground.lessons.homework.storage import Book
from playground.lessons.homework.submissions import rebuilt
from playground.lessons.lesson import Step
from playground.lessons.lesson_files import open_lesson, save_lesson
from playground.lessons.setups import Setup, set_up
from tests.homework import CHALLENGE, LESSON, LIMIT, answers_of, hand_in, lecturers_copy


@pytest.fixture
def copy():
    return lecturers_copy()


@pytest.fixture
def marked(tmp_path):
    def mark(lesson, answers):
        hand_in(tmp_path / "one.answers", answers)
        (row,) = mark_folder(lesson, tmp_path).rows
        return row

    return mark


def numpy_error(experiment, degree):
    data = experiment.data
    train, test = (data.points[data.roles == role].T for role in (Role.TRAIN, Role.FRESH))
    return np.sqrt(np.mean((np.polyval(np.polyfit(*train, degree), test[0]) - test[1]) ** 2))


def with_step(lesson, index, **changes):
    steps = list(lesson.steps)
    steps[index] = structs.replace(steps[index], **changes)
    return structs.replace(lesson, steps=tuple(steps))


def with_limit(lesson, limit):
    goals = (Goal("test_error", below=limit),)
    challenge = structs.replace(lesson.steps[CHALLENGE].challenge, goals=goals)
    return with_step(lesson, CHALLENGE, challenge=challenge)


def with_commit(answers, change):
    commit = change(answers.steps[CHALLENGE].commits[0])
    return answers.with_step(CHALLENGE, StepAnswers(commits=(commit,)))


def test_a_name_gives_the_same_data_however_it_is_typed(copy):
    typed = "José  Núñez", " JOSE\u0301 NU\u0301N\u0303EZ\u200b", "josé\u00a0núñez", "ＪoséNúñez"
    assert len(set(map(name_key, typed))) == 1
    assert len({seeds_for(copy, name)[CHALLENGE] for name in typed}) == 1
    assert len({seeds_for(copy, f"Student {n}")[CHALLENGE] for n in range(30)}) > 8


def test_every_students_data_are_fair_and_only_the_challenge_has_them(copy):
    start, (seeds,) = copy.start(CHALLENGE), copy.homework.seeds
    errors = {s: [numpy_error(varied(start, s), d) for d in (3, 1)] for s in setting.SEEDS[:20]}
    assert seeds == tuple(s for s, (cubic, line) in errors.items() if cubic < LIMIT < line)
    own = own_lesson(copy, "Ana")
    assert own.start(0).data == copy.start(0).data != own.start(CHALLENGE).data


def test_the_step_after_a_challenge_has_the_lecturers_data(copy):
    longer = structs.replace(copy, steps=(*copy.steps, Step("Recap")))
    assert own_lesson(longer, "Ana").start(CHALLENGE + 1) == longer.start(CHALLENGE + 1)


def test_a_solution_from_the_editor_is_tried_on_each_students_data(copy, monkeypatch):
    monkeypatch.setattr(setting, "SEEDS", setting.SEEDS[:20])
    challenge = LESSON.steps[CHALLENGE].challenge
    solved = saved_form(challenge.solution_from(LESSON.start(CHALLENGE)))
    challenge = structs.replace(challenge, solution=None, solved=solved)
    made = with_step(LESSON.self_contained(), CHALLENGE, challenge=challenge)
    assert prepared(made, True).copy.homework.seeds == copy.homework.seeds


def test_too_few_fair_data_sets_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(setting, "SEEDS", range(12))
    found = prepared(with_limit(LESSON, 0.01), personal=True)
    assert not found.copy.homework.personal
    assert "Only 0 of 12" in found.findings[0] and "does not solve" in found.findings[0]


@pytest.mark.parametrize("share", [0, 0.3])
def test_a_table_is_varied_without_inventing_a_row(share):
    start = set_up(edits.opening(), Setup(data="iris", test_share=share))
    first, again, second = (varied(start, seed).data for seed in (1, 1, 2))
    assert first == again != second
    np.testing.assert_array_equal(first.values, start.data.values[first.ids])
    assert (first.roles == Role.TRAIN).sum() == (105 if share else 127)


def test_the_students_file_has_no_solutions_and_replaces_no_lesson(copy, tmp_path):
    beside = save_homework(copy, tmp_path / "week 1.lesson")
    sent = (tmp_path / "week 1.lesson").read_text()
    assert not any(word in sent for word in ('"solution"', '"solved"', "cubic", "More freedom"))
    assert beside.name == "week 1 - LECTURER ONLY.lesson" and open_lesson(beside) == copy
    other = save_homework(lecturers_copy(False), tmp_path / "week 1.lesson")
    assert other != beside and open_lesson(beside) == copy
    with pytest.raises(PlaygroundError, match="your solutions"):
        save_homework(copy, beside)
    with pytest.raises(PlaygroundError, match="students' file"):
        prepared(handed_out(copy), False)


def test_every_file_gets_a_row(copy, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    folder, mailed = Path("in"), handed_out(copy)
    ana = hand_in(
        folder / "a/b/upload.txt", answers_of(mailed, "Ana", written='=1+1,"é"\nz'), mailed
    )
    shutil.copy(ana, folder / "copy.answers")
    hand_in(folder / "bo1.answers", answers_of(mailed, "Bo"))
    hand_in(folder / "bo2.answers", answers_of(mailed, "bo", (0,), choice=0, changed=2e9))
    hand_in(folder / "cy.answers", answers_of(lecturers_copy(False), "Cy"))
    (folder / "cut.answers").write_bytes(ana.read_bytes()[:900])
    (folder / "empty.answers").touch()
    (folder / "new.answers").write_text(json.dumps(json.loads(ana.read_text()) | {"version": 9}))
    (folder / "._copy.answers").write_text("\0")
    sheets = []
    for lesson in (copy, mailed):
        save_lesson(lesson, Path("it.lesson"))
        assert main(["mark", "it.lesson", "in", "-o", "marks.csv"]) == 0
        sheets.append(Path("marks.csv").read_bytes())
    assert sheets[0] == sheets[1]
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = {row["file"]: row for row in csv.DictReader(stream)}
    assert {file: (row["status"], row["points"]) for file, row in rows.items()} == {
        "a/b/upload.txt": ("marked", "2"),
        "copy.answers": ("duplicate", ""),
        "bo1.answers": ("duplicate", ""),
        "bo2.answers": ("check", "0"),
        "cy.answers": ("wrong-lesson", ""),
        "cut.answers": ("damaged", ""),
        "empty.answers": ("empty", ""),
        "new.answers": ("newer-version", ""),
    }
    first = rows["a/b/upload.txt"]
    assert "bo2.answers" in rows["bo1.answers"]["notes"]
    assert (first["step1_choice"], first["step2_written"]) == ("2", '\'=1+1,"é"\nz')
    expected = numpy_error(own_lesson(copy, "Ana").start(CHALLENGE), 3)
    assert float(first["step3_test_error"]) == pytest.approx(expected, rel=1e-5)
    assert main(["mark", "it.lesson", "in", "-o", "it.lesson"]) == 2
    assert main(["mark", "it.lesson", "nowhere"]) == 2
    assert "not a sheet of marks" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("degrees", "result"),
    [((), "no-attempt"), ((0, 3), "solved"), ((3, 0), "solved"), ((0, 1, 3), "unsolved")],
)
def test_only_the_allowed_attempts_count(copy, marked, degrees, result):
    assert marked(copy, answers_of(copy, "Ana", degrees)).steps[CHALLENGE].result == result


def with_values(experiment, change):
    data = experiment.data
    return replace(experiment, data=replace(data, values=change(data.values, data.roles)))


def easy_test_points(values, roles):
    return np.where(roles[:, None] == Role.FRESH, values[0], values)


@pytest.mark.parametrize(
    "change",
    [
        lambda e: with_values(e, easy_test_points),
        lambda e: replace(e, data=e.data.rows(e.data.roles == Role.TRAIN)),
        lambda e: edits.set_recipe(e, "noise", 0.0),
        lambda e: edits.set_recipe(e, "formula", "0"),
        lambda e: edits.set_recipe(e, "seed", 5),
        lambda e: point_edits.move_point(e, 0, np.array([0.5, 0.5])),
        lambda e: edits.set_knob(e, "lam", 1e-6),
        lambda e: set_up(e, Setup(model="plugged-in")),
    ],
)
def test_a_changed_answer_wins_nothing(copy, marked, change):
    row = marked(copy, with_commit(answers_of(copy, "Ana"), change))
    assert (row.status, row.steps[CHALLENGE].result, row.points) == ("check", "broke-rule", 1)


def test_test_points_of_ones_own_count_for_nothing(copy, marked):
    answers = answers_of(copy, "Ana", (0,))
    level = answers.steps[CHALLENGE].commits[0].data.points[:20, 1].mean()
    added = with_commit(
        answers, lambda e: point_edits.add_points(e, np.array([[0.5, level]]), 0, True)
    )
    assert marked(copy, added).steps[CHALLENGE] == marked(copy, answers).steps[CHALLENGE]


def test_a_student_who_draws_more_points_does_not_choose_which_are_held_out():
    start = set_up(edits.opening(), Setup(data="moons", recipe={"size": 40}))
    honest = edits.set_recipe(start, "size", 80)
    roles = np.where(honest.data.ids < 40, honest.data.roles, Role.TRAIN)
    chosen = replace(honest, data=replace(honest.data, roles=roles))
    assert chosen.data != honest.data == rebuilt(start, SavedAnswer.of(chosen, start)).data


def test_another_machines_last_digits_do_not_matter(copy, marked):
    answers = answers_of(copy, "Ana")
    there = with_commit(answers, lambda e: with_values(e, lambda v, _: np.nextafter(v, 9)))
    outlines = [
        structs.replace(o, data=tuple(np.nextafter(o.data, 0).tolist())) for o in there.outlines
    ]
    row = marked(copy, structs.replace(there, outlines=tuple(outlines)))
    assert (row.status, row.steps) == ("marked", marked(copy, answers).steps)


def test_a_friends_answers_are_about_other_data(copy, marked):
    assert seeds_for(copy, "Ana") != seeds_for(copy, "Bo")
    row = marked(copy, structs.replace(answers_of(copy, "Ana"), student="Bo"))
    assert (row.status, row.steps[CHALLENGE].result) == ("check", "other-data")


def test_a_mended_lesson_still_marks(copy, marked):
    answers = answers_of(copy, "Ana")
    question = structs.replace(
        copy.steps[0].question,
        ask="What does the training error do?",
        choices=("Fall", "Rise"),
        answer=0,
    )
    mended = with_step(structs.replace(copy, title="Bends"), 0, question=question)
    longer = (Step("Welcome"), *mended.steps)
    row = marked(structs.replace(mended, steps=longer), answers)
    assert (row.status, row.points) == ("marked", 2)
    assert marked(with_limit(copy, 0.1), answers).steps[CHALLENGE].result == "unsolved"
    corrected = prepared(with_limit(copy, 0.33), True, corrects=True).with_attempts(2)
    assert marked(corrected, answers).points == 2
    assert marked(structs.replace(copy, steps=copy.steps[1:]), answers).status == "wrong-lesson"
    other = structs.replace(question, ask="Is a line flexible?", choices=("Yes", "No"))
    assert marked(with_step(copy, 0, question=other), answers).status == "check"


def test_a_built_in_lesson_marks_by_name_and_a_copied_solution_does_not_count(marked):
    lesson = lesson_named("overfitting")
    index = challenges_in(lesson)[-1]
    solution = lesson.steps[index].challenge.solution_from(lesson.start(index))
    blank = Book.blank(lesson, "Ana").answers
    honest = blank.with_step(index, StepAnswers(commits=(solution,)).noted(solution_seen=True))
    copied = blank.with_step(
        index, StepAnswers().noted(solution_seen=True).noted(commits=(solution,))
    )
    assert marked(lesson, honest).steps[index].result == "solved"
    assert marked(lesson, copied).steps[index].result == "solution-seen"
    assert marked(lesson_named("curve-fitting"), honest).status == "wrong-lesson"


def test_a_slow_answer_is_given_up(marked, monkeypatch):
    monkeypatch.setattr(marking, "MOST_SECONDS", -1)
    goals = (Goal("cv_error", below=1),)
    challenge = structs.replace(LESSON.steps[CHALLENGE].challenge, goals=goals)
    lesson = with_step(LESSON, CHALLENGE, challenge=challenge)
    row = marked(lesson, answers_of(lesson, "Ana"))
    assert (row.status, row.steps[CHALLENGE].result, row.points) == ("check", "too-slow", 1)


def test_two_windows_on_one_lesson_lose_nothing(tmp_path):
    books = [Book.blank(LESSON, "Ana") for _ in range(3)]
    for book in books[:2]:
        book.read(tmp_path / "kept.answers")
    for index, given in enumerate([StepAnswers(choice=0), StepAnswers(written="So.")]):
        books[index].answers = books[index].answers.with_step(index, given)
        books[index].write()
    books[2].read(tmp_path / "kept.answers")
    assert books[2].answers.steps[:2] == (StepAnswers(choice=0), StepAnswers(written="So."))


def test_damaged_progress_is_set_aside(tmp_path):
    (tmp_path / "kept.answers").write_text("{oops")
    book = Book.blank(LESSON, "Ana")
    book.read(tmp_path / "kept.answers")
    book.write()
    assert "cannot be read" in book.warning
    assert "{oops" in [path.read_text() for path in tmp_path.iterdir()]


@pytest.mark.parametrize("data", ["sine", "moons", "iris", "curse"])
def test_without_its_test_points_a_step_has_the_same_fit(data):
    whole = set_up(edits.opening(), Setup(data=data, test_share=0.3))
    bare = restored(saved_form(without_test_points(whole)))
    assert whole.has_test_points and bare.data.recipe is None
    np.testing.assert_array_equal(bare.data.ids, whole.data.ids[whole.data.roles == Role.TRAIN])
    assert evaluate(bare).error("train") == evaluate(whole).error("train")
    assert validate(bare).error == validate(whole).error


def test_a_commit_that_only_draws_more_points_holds_none_of_them():
    lesson = lesson_named("digits")
    (index,) = challenges_in(lesson)
    start = lesson.start(index)
    answer = edits.set_recipe(edits.set_recipe(start, "size", 900), "size", 700)
    saved = SavedAnswer.of(answer, start)
    assert not saved.experiment.data.ids
    assert saved.restored(start) == answer and rebuilt(start, saved).data == answer.data


def test_marking_with_the_original_lesson_fails_and_names_the_file(copy, tmp_path, capsys):
    save_lesson(LESSON, tmp_path / "mine.lesson")
    hand_in(tmp_path / "in/a.answers", answers_of(copy, "Ana"))
    command = ["mark", str(tmp_path / "mine.lesson"), str(tmp_path / "in")]
    assert main(command) == 2 and "LECTURER ONLY file" in capsys.readouterr().err
    save_homework(lecturers_copy(False), tmp_path / "other.lesson")
    save_homework(copy, tmp_path / "week.lesson")
    assert main(command) == 2 and "“week - LECTURER ONLY.lesson”" in capsys.readouterr().err


def test_the_lecturer_is_told_of_test_points_that_other_steps_show():
    assert "Steps 1, 2 have the same test points" in prepared(LESSON, False).findings[0]


def test_a_lazy_win_is_named_in_full_with_its_figure():
    lesson = with_limit(LESSON, 0.6)
    start = edits.with_settings(lesson.start(CHALLENGE), {"degree": 0})
    (fault,) = faults_of(lesson.steps[CHALLENGE], start)
    assert f"Polynomial with its default settings: {numpy_error(start, 3):.3f}" in fault


def test_a_handout_gives_each_goals_figure_but_not_the_test_score():
    goals = Goal("test_error", below=0.3), Goal("degree", below=5)
    challenge = structs.replace(LESSON.steps[CHALLENGE].challenge, goals=goals)
    *_, last = sections_of(with_step(LESSON, CHALLENGE, challenge=challenge), answers=False)
    text = " ".join(part.text for part in last if isinstance(part, Prose))
    assert "Degree at most 4 (now 1)" in text and text.count("(now") == 1
