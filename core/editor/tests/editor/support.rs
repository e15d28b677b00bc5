use netloom_diagram::{Part, Vector, layout};
use netloom_editor::*;
use netloom_model::{Document, Node, Workflow};
use netloom_protocol::{Question, Report, Request, Verdict};

pub const MIDDLE: Vector = Vector::new(200.0, 200.0);
pub const PATTERNS: [Pattern; 4] =
    [Pattern::Sequence, Pattern::Choice, Pattern::Parallel, Pattern::Iteration];

pub fn editor(rows: &str) -> Editor {
    let mut workflow = Workflow::sketch("main", rows);
    layout::complete(&mut workflow).unwrap();
    Editor::new(Document::new("", workflow)).unwrap()
}

pub fn node(editor: &Editor, id: &str) -> Node {
    editor.workflow().find(id).unwrap()
}

pub fn select(editor: &mut Editor, ids: &str) {
    let parts: Vec<_> = ids.split(' ').map(|id| Part::Node(node(editor, id))).collect();
    editor.select(parts);
}

pub fn arcs(editor: &Editor) -> String {
    let mut arcs: Vec<_> =
        editor.workflow().arcs.iter().map(|arc| format!("{}>{}", arc.from, arc.to)).collect();
    arcs.sort();
    arcs.join(" ")
}

pub fn verdict(document: &Document) -> Verdict {
    let request = Request { question: Question::Check, workflow: 0, megabytes: 64 };
    let Ok(Report::Check(check)) = netloom_engine::answer(document.clone(), &request) else {
        panic!("no report")
    };
    check.verdict
}

pub fn pointer(at: Vector) -> Pointer {
    Pointer { at, slack: 7.0, ..Pointer::default() }
}

pub fn drag(editor: &mut Editor, from: Vector, to: Vector) {
    assert!(editor.press(pointer(from)));
    (1..=5).for_each(|step| editor.drag(pointer(from.towards(to, f64::from(step) / 5.0))));
    editor.release(pointer(to)).unwrap();
}

pub fn centre(editor: &Editor, id: &str) -> Vector {
    editor.drawing().centre(node(editor, id))
}

pub fn assert_no_node_covers_another(workflow: &Workflow) {
    let points: Vec<_> = workflow.nodes().map(|node| workflow.position(node).unwrap()).collect();
    for (index, a) in points.iter().enumerate() {
        assert!(
            points[..index].iter().all(|b| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) >= 34),
            "{a:?} in {points:?}"
        );
    }
}
