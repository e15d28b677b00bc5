use crate::support::*;
use netloom_model::{Arc, Document, Join, Repair, Split, Workflow};
use netloom_protocol::{Question, Report, Verdict};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn verdict(document: &Document) -> Verdict {
    check(document).verdict
}

fn repairs(document: &Document) -> Vec<Repair> {
    let Report::Repairs(repairs) = ask(document, Question::Repairs) else { panic!("no repairs") };
    repairs
}

fn titles(rows: &str) -> Vec<String> {
    repairs(&Document::new("", Workflow::sketch("main", rows)))
        .into_iter()
        .map(|repair| repair.title)
        .collect()
}

#[test]
fn operators_come_before_arcs_and_removing_tasks_comes_last() {
    assert_eq!(
        titles("A xor-split: i > a b; B: a > c; C: b > d; D: c d > o"),
        ["Make “A” an AND-split", "Make “D” an XOR-join"]
    );
    assert_eq!(titles("A: i > a; B: a*2 > o")[0], "Give the arc from “a” to “B” weight 1");
    assert_eq!(
        titles("A: i > a; B: a > o; X: a*2 > b; Y: b*2 > c; Z: c*2 > o"),
        ["Remove “X”, “Y” and “Z”, which can never happen"]
    );
    assert_eq!(titles("A: i > o"), [""; 0]);
}

/// Rows for a sound block between two places, of about this many tasks.
fn block(rng: &mut Rng, size: usize, from: &str, to: &str, fresh: &mut usize) -> String {
    let [n, a, b, c, d] = ["T", "a", "b", "c", "d"].map(|letter| format!("{letter}{}", *fresh));
    *fresh += 1;
    if size <= 1 {
        return format!("{n}: {from} > {to};");
    }
    let (kind, first) = (rng.random_range(0..7), rng.random_range(1..size));
    let inner = block(rng, first, &a, &c, fresh)
        + block(rng, (size - first).saturating_sub(2), &b, &d, fresh).as_str();
    inner
        + &*match kind {
            0 => format!("{n}: {from} > {a}; {n}b: {c} > {b}; {n}c: {d} > {to};"),
            1 => format!("{n} xor-split: {from} > {a} {b}; {n}b xor-join: {c} {d} > {to};"),
            2 => format!("{n}: {from} > {a}; {n}b: {from} > {b}; {n}c: {c} > {to}; {n}d: {d} > {to};"),
            3 => format!("{n} xor-join: {from} {d} > {a}; {n}b xor-split: {c} > {b} {to};"),
            4 => format!(
                "{n}: {from} > {a}w {b}w {a}m; {n}b: {a}w {a}m > {a}; {n}c: {c} > {c}w {a}m; {n}d: {b}w {a}m > {b}; {n}e: {d} > {d}w {a}m; {n}f: {c}w {d}w {a}m > {to};"
            ),
            _ => format!("{n} and-split: {from} > {a} {b}; {n}b and-join: {c} {d} > {to};"),
        }
}

fn slip(rng: &mut Rng, workflow: &mut Workflow, kind: u64) {
    let (task, place) =
        (rng.random_range(0..workflow.tasks.len()), rng.random_range(0..workflow.places.len()));
    let (task, place) = (&mut workflow.tasks[task], &workflow.places[place].id);
    match kind {
        0 => task.split = if task.split == Split::Xor { Split::And } else { Split::Xor },
        1 => task.join = if task.join == Join::Xor { Join::And } else { Join::Xor },
        2 => workflow.arcs.push(if rng.random_bool(0.5) {
            Arc::new(place, &task.id)
        } else {
            Arc::new(&task.id, place)
        }),
        _ => drop(workflow.arcs.remove(rng.random_range(0..workflow.arcs.len()))),
    }
}

#[test]
fn nine_in_ten_slips_of_each_kind_get_a_repair_that_works() {
    for kind in 0..4 {
        let (mut unsound, mut repaired) = (0, 0);
        for seed in 0.. {
            let mut rng = Rng::seed_from_u64(1000 * kind + seed);
            let size = rng.random_range(3..25);
            let mut document =
                Document::new("", Workflow::sketch("main", &block(&mut rng, size, "i", "o", &mut 0)));
            slip(&mut rng, &mut document.workflows[0], kind);
            if document.validate().is_err() || verdict(&document) != Verdict::Unsound {
                continue;
            }
            let repairs = repairs(&document);
            for repair in &repairs {
                let mut copy = document.clone();
                copy.repair(repair);
                assert_eq!(verdict(&copy), Verdict::Sound, "{}", repair.title);
            }
            (unsound, repaired) = (unsound + 1, repaired + usize::from(!repairs.is_empty()));
            if unsound == 50 {
                break;
            }
        }
        println!("slip {kind}: {repaired} of {unsound} repaired");
        assert!(10 * repaired >= 9 * unsound);
    }
}
