use netloom_formats::{archive, link, native};
use netloom_lessons::course::{LESSONS, MISTAKES, mistake};
use netloom_lessons::{Feedback, Standing, hand_out, judge, marking, overall};
use netloom_model::{Document, Edition, Exercise};

fn net(text: &str) -> Document {
    Document::from_notation(text, "").unwrap()
}

fn exercise(start: &str, kind: &str, terms: &str) -> Document {
    Document {
        exercise: Some(Exercise { goals: vec![(kind.into(), terms.into())], ..Exercise::default() }),
        ..net(start)
    }
}

fn feedback(kind: &str, terms: &str, attempt: &str) -> Feedback {
    judge(&exercise(attempt, kind, terms), &net(attempt)).remove(0)
}

fn answered(mut document: Document, answer: &str) -> Feedback {
    document.exercise.as_mut().unwrap().answers = vec![answer.into()];
    judge(&document, &document).remove(0)
}

const RIGHT: &str = "Assess: i -> a; Pay: a -> o";
const EITHER_ORDER: &str = "is-silent: i -> a b; Assess: a -> c; Pay: b -> d; is-silent: c d -> o";

#[test]
fn each_lesson_is_failed_by_its_start_and_passed_by_its_model_answer() {
    for lesson in &LESSONS {
        let (start, found) = (lesson.document(), judge(&lesson.document(), &lesson.model_answer()));
        assert_eq!(
            [overall(&judge(&start, &start)), overall(&found)],
            [Standing::Missed, Standing::Met],
            "{}: {found:?}",
            lesson.id
        );
        assert_eq!(link::read(&link::write(&start)).unwrap(), start);
    }
    for document in (0..MISTAKES.len()).filter_map(mistake) {
        let found = judge(&exercise(RIGHT, "sound", ""), &document).remove(0);
        assert!(
            found.standing == Standing::Missed && !found.text.contains("not a workflow net"),
            "{found:?}"
        );
    }
}

#[test]
fn feedback_names_the_difference_and_gives_a_run_to_it() {
    for (kind, terms, attempt, text, steps) in [
        ("like", RIGHT, EITHER_ORDER, "Your net can “Pay” before “Assess”.", 2),
        ("forbid", "Pay before Assess", EITHER_ORDER, "Your net can “Pay” before “Assess”.", 2),
        ("forbid", "Pay Before Assess", EITHER_ORDER, "Your net can “Pay” before “Assess”.", 2),
        ("forbid", "Pya before Assess", EITHER_ORDER, "no task “Pya”", 0),
        ("forbid", "pay, assess", EITHER_ORDER, "Your net allows “pay, assess”", 4),
        ("forbid", "Assess ...", RIGHT, "Your net allows “Assess”", 1),
        ("allow", "Assess -> Assess", RIGHT, "After “Assess”, your net cannot do “Assess”.", 1),
        ("allow", "Assess", RIGHT, "After “Assess”, your net cannot end", 1),
        ("like", EITHER_ORDER, RIGHT, "At the start, your net cannot do “Pay”.", 0),
        ("like", RIGHT, "Assess: i -> a; Pay: a -> o; is-silent: a -> o", "can end, which is too early", 2),
        ("like", RIGHT, "Asess: i -> a; Pay: a -> o", "The text has no task “Asess”", 1),
        ("sound", "Pay\nFile", RIGHT, "lacks “File”", 0),
        ("break", "dead tasks", "A xor-split: i -> a b; B: a b -> o", "“Option to complete” fails too", 1),
    ] {
        let found = feedback(kind, terms, attempt);
        assert!(
            found.text.contains(text) && found.run.as_ref().map_or(0, |run| run.run.len()) == steps,
            "{kind} {terms}: {found:?}"
        );
    }
}

#[test]
fn names_match_loosely_and_the_way_of_drawing_does_not_count() {
    let explicit = "\"  ASSESS\" xor-split: i -> a b; Sendletter: a -> c; =Inner: b -> c; is-silent: c -> o\n=Inner\npay: i -> o";
    let explicit = explicit.replace("=Inner:", "Settle =Inner:");
    assert_eq!(
        feedback("like", "Assess: i -> a; Send letter: a -> o; Pay: a -> o", &explicit).standing,
        Standing::Met
    );
}

#[test]
fn a_search_that_cannot_end_is_undecided() {
    let endless = "Assess: i -> a; is-silent: a -> a heap; is-silent: heap a -> a; Pay: a -> o";
    assert_eq!(feedback("like", RIGHT, endless).standing, Standing::Undecided);
    assert_eq!(feedback("allow", "", RIGHT).standing, Standing::Undecided);
}

#[test]
fn answers_are_checked_step_by_step() {
    let pump = || exercise("Make: p -> p q; tokens: p", "coverability", "");
    for (answer, text) in [
        ("0\tMake\tp + q", "“q” needs ω"),
        ("0\tMake\tw p + ω q", "“p” gets no ω"),
        ("0\tMake\tp + ω·q", "from “p + ω·q” is still missing"),
    ] {
        assert!(answered(pump(), answer).text.contains(text), "{answer}");
    }
    assert!(answered(exercise(RIGHT, "reachability", ""), "0\tPay\to").text.contains("cannot fire"));
    assert!(answered(exercise(RIGHT, "reach", "o"), "Assess").text.contains("ends in “a”"));
    for (answer, text) in
        [("i + a", "“Pay” lowers your sum by 1"), ("i + a + o = 2", "does not equal 2"), ("x", "no place")]
    {
        assert!(answered(exercise(RIGHT, "invariant", ""), answer).text.contains(text), "{answer}");
    }
}

#[test]
fn a_question_takes_names_in_any_order_and_numbers_nearly() {
    let key = exercise(RIGHT, "question", "Which?\nPay, a\n35");
    let met = ["A;  pay", "35,2", "Pay", "36", ""]
        .map(|answer| answered(key.clone(), answer).standing == Standing::Met);
    assert_eq!(met, [true, true, false, false, false]);
    assert_eq!(hand_out(&key, Edition::Sealed).exercise.unwrap().goals[0].1, "Which?");
}

#[test]
fn staff_is_judged_with_the_lecturers_durations() {
    let (key, mut attempt) = (LESSONS[12].document(), LESSONS[12].document());
    attempt.workflows[0].tasks.iter_mut().for_each(|task| task.duration = None);
    attempt.deadline = None;
    assert!(judge(&key, &attempt)[0].text.contains("3 cases late"));
    attempt.workflows.push(netloom_model::Workflow::sketch("inner", "Quick: i -> o"));
    attempt.workflows[0].tasks[1].subprocess = Some("inner".into());
    assert!(judge(&key, &attempt)[0].text.contains("3 cases late") && !key.is_timed_like(&attempt));
    attempt.resources[0].capacity = netloom_model::Capacity::Discrete(3);
    assert!(judge(&key, &attempt)[0].text.contains("You use 4"));
}

#[test]
fn a_sealed_copy_holds_no_answer_and_cannot_mark() {
    let sealed = hand_out(&exercise("Assess: i -> o", "like", RIGHT), Edition::Sealed);
    assert!(!native::write(&sealed).contains("Pay") && marking::require_key(&sealed).is_err());
    assert_eq!(overall(&judge(&sealed, &sealed)), Standing::Sealed);
}

#[test]
fn a_class_is_marked_against_the_lecturers_copy() {
    let mut key = exercise(RIGHT, "like", RIGHT);
    key.exercise.as_mut().unwrap().locked = vec!["i".into()];
    // This one has swapped the reference for its own net.
    let mut cheat = exercise(EITHER_ORDER, "like", EITHER_ORDER);
    cheat.exercise.as_mut().unwrap().student = "=Bo".into();
    let good = link::write(&net(RIGHT));
    let list = format!(
        "name;link\r\nAda L;https://x.example/{}\r\n{}\r\n\r\nCy;{}\r\nEd;see my mail",
        &good[..20],
        &good[20..],
        &good[..30]
    );
    let files = [
        ("class/bo.netloom", native::write(&cheat)),
        ("links.csv", list),
        ("class/.DS_Store", "x".into()),
        ("di.txt", RIGHT.replace("i ->", "j ->")),
        ("essay.txt", "Dear".into()),
    ];
    let zip = archive::zip(&files.map(|(name, text)| (name.into(), text)));
    let marked = Vec::from_iter(
        marking::unpack("all.zip", Ok(zip)).into_iter().map(|submission| marking::mark(&key, submission)),
    );
    let results = Vec::from_iter(marked.iter().map(|own| (&own.source["all.zip/".len()..], own.result())));
    let expected = [
        ("class/bo.netloom", "failed"),
        ("links.csv: line 2", "passed"),
        ("links.csv: line 5", "unreadable"),
        ("links.csv: line 6", "unreadable"),
        ("di.txt", "failed"),
        ("essay.txt", "unreadable"),
    ];
    assert_eq!((results, marked[1].student()), (expected.into(), "Ada L"));
    assert!(
        marking::csv(&marked).contains(",'=Bo,failed,0,Your net can “Pay” before “Assess”.,")
            && marked[0].picture().is_some()
    );
}

#[test]
fn a_number_is_right_in_any_spelling_and_only_at_its_value() {
    for (expected, accepted, refused) in [
        ("-2", &["-2.0", "−2", "-4/2"][..], &["2", "-3"][..]),
        ("0.5", &["1/2", "50%", "0,5", ".5", "5e-1"], &["0.5%", "50", "1/0"]),
        ("1000", &["1,000", "1 000", "1e3"], &["1001", "100"]),
        ("80%", &["0.8", "80", "80 %", "4/5"], &["8%", "0.8%"]),
        ("33.3", &["33.33", "100/3"], &["34"]),
        ("p1, p2", &["P2;p1"], &["p1"]),
    ] {
        for (answers, standing) in [(accepted, Standing::Met), (refused, Standing::Missed)] {
            for answer in answers {
                let question = exercise(RIGHT, "question", &format!("How much?\n{expected}"));
                assert_eq!(answered(question, answer).standing, standing, "{answer} for {expected}");
            }
        }
    }
}

#[test]
fn answers_stay_with_their_goals_when_the_lecturer_changes_the_list() {
    let with_questions = |questions: &[&str]| {
        let goals = questions.iter().map(|terms| ("question".into(), terms.replace('|', "\n"))).collect();
        Document { exercise: Some(Exercise { goals, ..Exercise::default() }), ..net(RIGHT) }
    };
    let mut attempt = hand_out(&with_questions(&["Places?|3", "Tasks?|2"]), Edition::Sealed);
    attempt.exercise.as_mut().unwrap().answers = vec!["3".into(), "2".into()];
    let mark = |questions: &[&str]| {
        Vec::from_iter(judge(&with_questions(questions), &attempt).iter().map(|own| own.standing))
    };
    assert_eq!(
        mark(&["Arcs?|4", "Tasks?|2", "Places?|3"]),
        [Standing::Undecided, Standing::Met, Standing::Met]
    );
    assert_eq!(mark(&["Tasks?|2"]), [Standing::Met]);
    assert_eq!(mark(&["How many places?|3", "Tasks?|5"]), [Standing::Met, Standing::Missed]);
    assert_eq!(mark(&["Arcs?|4", "Tasks?|2"]), [Standing::Undecided, Standing::Met]);
}
