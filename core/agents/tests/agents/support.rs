use std::rc::Rc;

use netloom_agents::Deployment;
use netloom_agents::run::{Brief, CaseReport, Local};
use netloom_analysis::soundness::{Plan, SoundnessCheck};
use netloom_analysis::{Budget, Holds, Search};
use netloom_model::{Activity, Document, Resource, Workflow};
use netloom_script::NoPowers;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// Blocks from `i` to `o`: sequence, choice, parallel, loop, mutual exclusion, a choice that remembers, a milestone
/// on a read arc, weights, operators, and two loops that must meet.
const BLOCKS: [&str; 11] = [
    ":i>a; :a>o",
    ":i>o; :i>o",
    ":i>a b; :a>c; :b>d; :c d>o",
    ":i>a; :a>b; :b>a; :b>o",
    ":i>a b m; :a m>c; :c>e m; :b m>d; :d>f m; :e f m>o",
    ":i>a x; :i>a y; :a>b; :b x>o; :b y>o",
    ":i>a b; :a>m; :b ?m>c; :c m>o",
    ":i>a*2; :a>b; :b*2>o",
    "xor-split:i>a b; :a>c; xor-join xor-split:b c>a o",
    "or-split:i>a; :a>o",
    ":i>a b; :a>c; :c>a; :b>d; :d>b; :a b>o",
];

pub fn document(rows: &str) -> Document {
    Document::new("", Workflow::sketch("main", rows))
}

/// Nested blocks with random roles, and a stray arc now and then. `None` if that has made it unsound.
pub fn random_sound(rng: &mut Rng, blocks: usize) -> Option<Document> {
    let mut rows = vec![":i>o".to_owned()];
    for block in 0..blocks {
        let row = rows.swap_remove(rng.random_range(0..rows.len()));
        let (head, (inputs, outputs)) =
            row.split_once(':').map(|(head, arcs)| (head, arcs.split_once('>').unwrap())).unwrap();
        let own = |text: &str| {
            text.chars()
                .map(|letter| if letter.is_alphabetic() { format!("{letter}{block}") } else { letter.into() })
                .collect::<String>()
        };
        rows.extend([format!("{head}:{inputs}>i{block}"), format!("{head}:o{block}>{outputs}")]);
        let inner =
            BLOCKS[rng.random_range(0..BLOCKS.len())].split(';').map(|row| row.split_once(':').unwrap());
        rows.extend(inner.map(|(head, arcs)| format!("{head}:{}", own(arcs))));
    }
    let mut document = document(
        &rows.iter().enumerate().map(|(number, row)| format!("T{number} {row};")).collect::<String>(),
    );
    let workflow = &mut document.workflows[0];
    if rng.random_bool(0.3) {
        let mut place = || workflow.places[rng.random_range(0..workflow.places.len())].id.clone();
        let arcs = [netloom_model::Arc::new(&place(), "S"), netloom_model::Arc::new("S", &place())];
        workflow.tasks.push(netloom_model::Task { id: "S".into(), ..Default::default() });
        workflow.arcs.extend(arcs);
    }
    workflow.tasks.iter_mut().for_each(|task| task.role = Some(format!("R{}", rng.random_range(0..3))));
    document.resources =
        (0..3).map(|role| Resource { name: format!("R{role}"), ..Default::default() }).collect();
    let net = document.lower(0).unwrap().net;
    let found =
        SoundnessCheck::new(net.clone(), net.ends().ok()?, Budget::megabytes(50), Plan::Best).finish();
    (found.is_sound() == Holds::Yes).then_some(document)
}

/// Gives a task an activity of its own name, from `inputs > outputs`. Without code a person does it.
pub fn implement<'d>(document: &'d mut Document, task: &str, ports: &str, code: &str) -> &'d mut Activity {
    let ports: Vec<Vec<_>> =
        ports.split('>').map(|side| side.split_whitespace().map(String::from).collect()).collect();
    document.workflows[0].tasks.iter_mut().find(|known| known.id == task).unwrap().activity =
        Some(task.into());
    let (inputs, outputs, roles) = (ports[0].clone(), ports[1].clone(), vec![format!("Role of {task}")]);
    document.activities.push(Activity {
        name: task.into(),
        inputs,
        outputs,
        roles,
        code: code.into(),
        human: code.is_empty(),
        ..Default::default()
    });
    document.activities.last_mut().unwrap()
}

pub fn guard(document: &mut Document, from: &str, to: &str, text: &str) {
    document.workflows[0].arcs.iter_mut().find(|arc| arc.from == from && arc.to == to).unwrap().guard =
        text.into();
}

pub fn brief(cases: u32, inputs: &[&str]) -> Brief {
    Brief {
        cases,
        inputs: inputs.iter().map(|text| netloom_data::input(text).unwrap()).collect(),
        seed: 7,
        window: 16,
    }
}

pub fn start(deployment: &Deployment, dry: bool, copies: usize, brief: Brief) -> Local {
    let ledger = deployment.ledger("test", dry, copies, brief).unwrap();
    Local::new(deployment.system(), ledger, &deployment.document.datasets, Rc::new(NoPowers)).unwrap()
}

/// Runs until nothing happens, and takes the reports in the order of their cases.
pub fn settle(local: &mut Local) -> Vec<CaseReport> {
    while local.advance(|| 0, || true) {}
    let mut reports = std::mem::take(&mut local.exchange.ledger.reports);
    reports.sort_by_key(|report| report.case);
    reports
}
