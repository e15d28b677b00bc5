use crate::support::*;
use netloom_diagram::{Part, Vector, layout};
use netloom_editor::*;
use netloom_formats::{link, native, pnml};
use netloom_model::{ArcKind, Join, Node, Split, Trigger};
use netloom_protocol::Verdict;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.random_range(0..options.len())]
}

fn some_parts(rng: &mut Rng, editor: &Editor) -> Vec<Part> {
    let workflow = editor.workflow();
    let all: Vec<_> = (workflow.nodes().map(Part::Node))
        .chain((0..workflow.arcs.len()).map(Part::Arc))
        .chain((0..workflow.notes.len()).map(Part::Note))
        .collect();
    (0..pick(rng, &[0, 1, 1, 1, 1, 2, 3])).filter(|_| !all.is_empty()).map(|_| pick(rng, &all)).collect()
}

fn random_step(rng: &mut Rng, editor: &mut Editor) {
    use Action::*;
    if rng.random_bool(0.6) {
        editor.abort();
        let parts = some_parts(rng, editor);
        editor.select(parts);
    }
    let piece = pick(rng, &[Piece::Place, Piece::Task, Piece::Choice, Piece::Subprocess, Piece::Note]);
    let kind = pick(rng, &[ArcKind::Normal, ArcKind::Normal, ArcKind::Read, ArcKind::Inhibitor]);
    let direction = pick(rng, &[Direction::Left, Direction::Right, Direction::Up, Direction::Down]);
    let (next, pattern, flag) = (
        pick(rng, &[Next::Task, Next::Place, Next::Choice, Next::Parallel]),
        pick(rng, &PATTERNS),
        rng.random_bool(0.5),
    );
    let tool =
        pick(rng, &[Tool::Select, Tool::Lasso, Tool::Add(piece), Tool::Connect(kind), Tool::Connect(kind)]);
    let actions = [
        Undo,
        Redo,
        Use(tool),
        Add(piece),
        Append(next),
        Append(next),
        Connect(kind),
        Pattern(pattern),
        Delete { heal: flag },
        Duplicate,
        Extract,
        Inline,
        OpenSubprocess,
        CloseSubprocess,
        Count(1),
        Count(-1),
        Reverse,
        AddBend,
        Straighten,
        Align(Alignment::Row),
        Align(Alignment::SpreadDown),
        Nudge(direction),
        NudgeLabel(direction),
        Walk(direction),
        Extend(direction),
        Step { forward: flag },
        NextArc,
        Confirm,
        Cancel,
    ];
    let properties = [
        Property::Name("<b>\"é\" & \\ 🙂".into()),
        Property::Tokens(3),
        Property::Join(Join::Xor),
        Property::Split(Split::AndOr),
        Property::Silent(flag),
        Property::Trigger(Some(Trigger::Time)),
        Property::Subprocess(flag),
        Property::Role(if flag { "Clerk" } else { "" }.into()),
        Property::Kind(kind),
    ];
    let (before, revision) = (editor.document().clone(), editor.revision());
    let result = match rng.random_range(0..10) {
        0 => editor.run(Command::Set(
            editor.selection().clone(),
            properties[rng.random_range(0..properties.len())].clone(),
        )),
        1 if flag => {
            let mut tidied = editor.document().workflows[editor.workflow_index()].clone();
            layout::tidy(&mut tidied, &editor.selected_nodes()).unwrap();
            editor.run(Command::Arrange(Box::new(tidied)))
        }
        1..=3 => {
            let mut spot = || {
                some_parts(rng, editor)
                    .first()
                    .map_or(Vector::new(500.0, -300.0), |&part| editor.centre_of(part))
            };
            let (from, to) = (spot(), spot());
            editor.press(pointer(from));
            editor.drag(pointer(from.towards(to, 0.5)));
            editor.drag(pointer(to));
            editor.release(pointer(to))
        }
        _ => editor.perform(pick(rng, &actions), MIDDLE),
    };
    assert_eq!(editor.revision() == revision, *editor.document() == before);
    assert!(result.is_ok() || editor.revision() == revision, "a refused command changes nothing");
    editor
        .selection()
        .iter()
        .chain(&editor.cursor())
        .for_each(|&part| assert!(!editor.describe(part).is_empty()));
}

#[test]
fn random_editing_keeps_the_document_valid_saves_it_whole_and_can_all_be_undone() {
    for seed in 0..150 {
        let (mut rng, mut editor) =
            (Rng::seed_from_u64(seed), editor(if seed % 2 == 0 { "" } else { "A: i > a b; B: a b > o" }));
        let start = editor.document().clone();
        for _ in 0..80 {
            random_step(&mut rng, &mut editor);
            editor.document().validate().unwrap_or_else(|problem| panic!("seed {seed}: {problem}"));
        }
        let end = editor.document().clone();
        assert_eq!(native::read(&native::write(&end)).unwrap(), end, "seed {seed}");
        assert_eq!(link::read(&link::write(&end)).unwrap(), end, "seed {seed}");
        assert_eq!(pnml::read(&pnml::write(&end, 0).unwrap().text, "").unwrap(), end, "seed {seed}");
        let steps = std::iter::from_fn(|| editor.can_undo().then(|| editor.undo())).count();
        assert_eq!(editor.document(), &start, "seed {seed}");
        (0..steps).for_each(|_| editor.redo());
        assert_eq!(
            (editor.document(), editor.trail_workflows().count()),
            (&end, editor.trail().len() + 1),
            "seed {seed}"
        );
    }
}

#[test]
fn patterns_subprocesses_and_splicing_keep_a_sound_workflow_sound() {
    let mut applied = 0;
    for seed in 0..120 {
        let (mut rng, mut editor) = (Rng::seed_from_u64(seed), editor("A: i > o"));
        select(&mut editor, "A");
        for _ in 0..12 {
            // The tasks that the last command selected are often a block, so they are kept now and then.
            if rng.random_bool(0.6) {
                let (tasks, arcs) = (editor.workflow().tasks.len(), editor.workflow().arcs.len());
                editor.select([if rng.random_bool(0.7) {
                    Part::Node(Node::Task(rng.random_range(0..tasks)))
                } else {
                    Part::Arc(rng.random_range(0..arcs))
                }]);
            }
            let pattern = Action::Pattern(pick(&mut rng, &PATTERNS));
            let action = pick(&mut rng, &[pattern, pattern, Action::Extract, Action::Inline]);
            applied += u32::from(editor.perform(action, MIDDLE).is_ok());
            assert_eq!(
                verdict(editor.document()),
                Verdict::Sound,
                "seed {seed}: {action:?} gave {}",
                arcs(&editor)
            );
        }
    }
    assert!(applied > 900, "{applied}");
}
