use crate::support::*;
use netloom_diagram::{Part, Vector};
use netloom_editor::*;
use netloom_formats::native;
use netloom_model::{ArcKind, Document, Join, Node, Point, Split};
use netloom_protocol::Verdict;

#[test]
fn the_pad_draws_handle_complaint_in_six_steps() {
    let mut editor = editor("");
    for next in [Next::Task, Next::Parallel, Next::Task, Next::Task, Next::Choice, Next::Task] {
        editor.perform(Action::Append(next), MIDDLE).unwrap();
    }
    let workflow = editor.workflow();
    assert_eq!((workflow.places.len(), workflow.tasks.len(), workflow.arcs.len()), (10, 8, 19));
    assert_eq!(
        (workflow.tasks[0].split, workflow.tasks[3].join, workflow.tasks[4].split),
        (Split::And, Join::And, Split::Xor)
    );
    assert_eq!(verdict(editor.document()), Verdict::Sound);
    assert_no_node_covers_another(workflow);
}

#[test]
fn what_is_drawn_is_what_runs() {
    let mut editor = editor("A: i > p q; B: p q > o");
    assert_eq!(verdict(editor.document()), Verdict::Sound);
    editor.run(Command::Delete { parts: [Part::Arc(2)].into(), heal: true }).unwrap();
    assert_eq!(
        editor.document().lower(0).unwrap().net.transitions().map(|(_, t)| t.outputs.len()).sum::<usize>(),
        2
    );
    assert_eq!(verdict(editor.document()), Verdict::NotAWorkflowNet);
    let on_top = editor.workflow().position(node(&editor, "p")).unwrap();
    editor.run(Command::Add { piece: Piece::Place, at: on_top, on: None }).unwrap();
    assert_no_node_covers_another(editor.workflow());
}

#[test]
fn senseless_arcs_are_refused_with_a_reason_and_a_second_arc_adds_weight() {
    let mut editor = editor("A: i > p; B: p > o");
    let mut connect = |from, to, kind| editor.run(Command::Connect { from, to, kind });
    let (i, p, a, b) = (Node::Place(0), Node::Place(1), Node::Task(0), Node::Task(1));
    assert!(connect(i, p, ArcKind::Normal).unwrap_err().cause.contains("two places"));
    assert!(connect(a, b, ArcKind::Inhibitor).unwrap_err().cause.contains("two tasks"));
    assert!(connect(a, a, ArcKind::Normal).unwrap_err().cause.contains("itself"));
    connect(a, p, ArcKind::Normal).unwrap();
    // An inhibitor arc is the same whichever end it is drawn from.
    connect(b, i, ArcKind::Inhibitor).unwrap();
    connect(i, b, ArcKind::Inhibitor).unwrap();
    let weights: Vec<_> = editor.workflow().arcs.iter().map(|arc| arc.weight).collect();
    assert_eq!(weights, [1, 2, 1, 1, 2]);
}

#[test]
fn dragging_task_to_task_puts_a_condition_between_and_a_loop_gets_xor_operators() {
    let mut editor = editor("S: i > a; A: a > b; B: b > c; E: c > o");
    editor.set_tool(Tool::Connect(ArcKind::Normal));
    let (from, to) = (centre(&editor, "B"), centre(&editor, "A"));
    drag(&mut editor, from, to);
    assert!(arcs(&editor).contains("B>p1") && arcs(&editor).contains("p1>A"));
    assert_eq!(verdict(editor.document()), Verdict::Sound);
}

#[test]
fn a_node_dropped_on_an_arc_is_spliced_in_and_deleting_it_heals_the_chain() {
    let mut editor = editor("A: i > p; B: p > o");
    let before = arcs(&editor);
    editor.run(Command::Add { piece: Piece::Task, at: Point(200, 400), on: None }).unwrap();
    let target = editor.centre_of(Part::Arc(2));
    drag(&mut editor, Vector::new(200.0, 400.0), target);
    assert_eq!(arcs(&editor), "A>p B>o i>A p1>B p>t1 t1>p1");
    assert_no_node_covers_another(editor.workflow());
    editor.perform(Action::Delete { heal: true }, MIDDLE).unwrap();
    assert_eq!(arcs(&editor), before);
}

#[test]
fn a_drag_snaps_is_one_step_and_can_be_abandoned() {
    let mut editor = editor("A: i > p; B: p > o");
    let (start, from, other) = (editor.document().clone(), centre(&editor, "A"), centre(&editor, "B"));
    assert!(editor.press(pointer(from)));
    editor.drag(pointer(from + Vector::new(0.0, 90.0)));
    assert_eq!(editor.document(), &start, "a preview is not yet the document");
    editor.perform(Action::Cancel, MIDDLE).unwrap();
    assert_eq!((editor.workflow(), editor.can_undo()), (&start.workflows[0], false));
    drag(&mut editor, from, other + Vector::new(4.0, 133.0));
    assert_eq!((centre(&editor, "A"), editor.meaning()), (other + Vector::new(0.0, 130.0), 0));
    editor.undo();
    assert_eq!((editor.document(), editor.can_undo()), (&start, false));
}

#[test]
fn no_drag_nudge_or_paste_hides_one_node_under_another() {
    let mut editor = editor("A: i > p; B: p > o");
    let (from, to) = (centre(&editor, "i"), centre(&editor, "p"));
    editor.press(pointer(from));
    editor.drag(pointer(to));
    assert!(editor.release(pointer(to)).unwrap_err().cause.contains("hide") && centre(&editor, "i") == from);
    editor.run(Command::Paste(Box::new(editor.copy().unwrap()), to.rounded())).unwrap();
    assert_no_node_covers_another(editor.workflow());
    select(&mut editor, "i");
    for _ in 0..12 {
        editor.perform(Action::Nudge(Direction::Right), MIDDLE).unwrap();
        assert!((centre(&editor, "i") - centre(&editor, "A")).length() > 20.0);
    }
}

#[test]
fn a_new_branch_never_changes_what_the_old_ones_mean() {
    let mut editor = editor("A xor-split: i > a b; B xor-join: a b > o");
    select(&mut editor, "A");
    assert!(
        editor.perform(Action::Append(Next::Parallel), MIDDLE).unwrap_err().cause.contains("chooses one")
    );
}

#[test]
fn changing_the_selection_ends_a_drag() {
    let mut editor = editor("A: i > o");
    editor.run(Command::Add { piece: Piece::Place, at: Point(0, 400), on: None }).unwrap();
    let arc = editor.centre_of(Part::Arc(0));
    editor.press(pointer(Vector::new(0.0, 400.0)));
    editor.drag(pointer(arc));
    editor.select([]);
    editor.release(pointer(arc)).unwrap();
    assert_eq!(editor.workflow().arcs.len(), 2);
}

#[test]
fn an_arc_bends_where_it_is_pulled_and_straightens_when_pulled_back() {
    let mut editor = editor("A: i > o");
    let middle = editor.centre_of(Part::Arc(0));
    drag(&mut editor, middle, middle + Vector::new(0.0, -100.0));
    let [bend] = editor.workflow().arcs[0].bends[..] else { panic!("one bend") };
    drag(&mut editor, bend.into(), middle);
    assert_eq!(editor.workflow().arcs[0].bends, []);
}

#[test]
fn extracting_and_inlining_give_the_block_back() {
    let mut editor =
        editor("A: i > a; B and-split: a > b c; C: b > d; D: c > e; E and-join: d e > f; F: f > o");
    select(&mut editor, "B C D E");
    editor.perform(Action::Extract, MIDDLE).unwrap();
    assert_eq!(arcs(&editor), "A>a F>o a>t1 f>F i>A t1>f");
    assert_eq!(editor.document().lower(0).unwrap().net.transition_count(), 6);
    editor.perform(Action::Inline, MIDDLE).unwrap();
    let workflow = editor.workflow();
    assert_eq!((workflow.places.len(), workflow.tasks.len(), editor.document().workflows.len()), (8, 6, 1));
    select(&mut editor, "A F");
    assert!(editor.perform(Action::Extract, MIDDLE).unwrap_err().cause.contains("several ways"));
}

#[test]
fn a_clipping_carries_its_subprocess_and_role_to_another_document() {
    let mut source = editor("A: i > o");
    select(&mut source, "A");
    for property in [Property::Subprocess(true), Property::Role("Clerk".into())] {
        source.run(Command::Set(source.selection().clone(), property)).unwrap();
    }
    let clipping = native::read(&native::write(&source.copy().unwrap())).unwrap();
    assert!(is_clipping(&clipping));
    let mut target = editor("");
    target.run(Command::Paste(Box::new(clipping), Point(0, 0))).unwrap();
    let flat = target.document().lower(0).unwrap();
    assert_eq!((flat.instances.len(), &*target.document().resources[0].name), (2, "Clerk"));
}

#[test]
fn the_keyboard_reaches_every_node_and_arc() {
    let mut editor = editor("A: i > a b; B: a > c; C: b > d; D: c d ?a > o");
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..editor.workflow().node_count() {
        editor.perform(Action::Step { forward: true }, MIDDLE).unwrap();
        while seen.insert(editor.only_selected().unwrap())
            | !matches!(editor.only_selected(), Some(Part::Node(_)))
        {
            editor.perform(Action::NextArc, MIDDLE).unwrap();
        }
    }
    assert_eq!(seen.len(), editor.workflow().node_count() + editor.workflow().arcs.len());
    assert_eq!(
        editor.describe(Part::Node(Node::Task(3))),
        "D, task. After c and d. Before o. Read arc with a."
    );
}

#[test]
fn a_students_copy_keeps_its_locked_part() {
    let mut document = Document::from_notation("A: i -> a; B: a -> o", "").unwrap();
    netloom_diagram::layout::complete(&mut document.workflows[0]).unwrap();
    let (edition, locked) = (netloom_model::Edition::Sealed, vec!["i".into(), "A".into()]);
    document.exercise = Some(netloom_model::Exercise { edition, locked, ..Default::default() });
    let mut editor = Editor::new(document.clone()).unwrap();
    let delete = |part: Part| Command::Delete { parts: [part].into(), heal: false };
    assert!(
        editor.run(delete(Part::Node(Node::Task(0)))).is_err() && editor.run(delete(Part::Arc(0))).is_err()
    );
    assert_eq!(editor.document(), &document);
    assert!(
        editor.run(delete(Part::Arc(1))).is_ok() && editor.run(delete(Part::Node(Node::Task(1)))).is_ok()
    );
}
