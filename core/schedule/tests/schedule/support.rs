use std::rc::Rc;

use netloom_model::{Amount, Capacity, Case, Document, Need, Resource, Workflow};
use netloom_schedule::{Booking, Process, Time, Timetable, bookings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn complaint() -> Document {
    netloom_formats::native::read(include_str!("../../../../public/examples/handle-complaint.netloom"))
        .unwrap()
}

pub fn table(text: &str) -> Document {
    netloom_formats::read(text.as_bytes(), "").unwrap()
}

pub fn prepare(document: &Document) -> (Rc<Process>, Vec<Booking>) {
    let process = Rc::new(Process::new(document).unwrap());
    let booked = bookings(&process, document, &document.cases).unwrap();
    (process, booked)
}

/// A sound workflow of nested sequences, choices, parallel parts and loops, with resources and cases.
pub fn random(seed: u64, blocks: usize, cases: u32) -> Document {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut gaps, mut rows, mut loops) = (vec![("i".to_owned(), "o".to_owned())], Vec::new(), Vec::new());
    for block in 0..blocks {
        let ((from, to), [a, b, c, d]) = (
            gaps.swap_remove(random.random_range(0..gaps.len())),
            ["a", "b", "c", "d"].map(|name| format!("{name}{block}")),
        );
        match random.random_range(0..4) {
            0 => gaps.extend([(from, a.clone()), (a, to)]),
            1 => gaps.extend([(from.clone(), to.clone()), (from, to)]),
            2 => {
                rows.extend([format!("S{block}: {from} > {a} {b}"), format!("J{block}: {c} {d} > {to}")]);
                gaps.extend([(a, c), (b, d)]);
            }
            _ => {
                rows.extend([
                    format!("E{block}: {from} > {a}"),
                    format!("R{block}: {b} > {a}"),
                    format!("X{block}: {b} > {to}"),
                ]);
                loops.push(format!("R{block}"));
                gaps.push((a, b));
            }
        }
    }
    rows.extend(gaps.iter().enumerate().map(|(number, (from, to))| format!("T{number}: {from} > {to}")));
    let mut document = Document::new("", Workflow::sketch("main", &rows.join(";")));
    let capacities = [Capacity::Discrete(1), Capacity::Discrete(2), Capacity::Continuous];
    document.resources = capacities
        .iter()
        .zip(["A", "B", "C"])
        .map(|(&capacity, name)| Resource { name: name.into(), capacity, ..Resource::default() })
        .collect();
    for task in &mut document.workflows[0].tasks {
        let shortest = random.random_range(0..8);
        task.duration = Some((Amount::whole(shortest), Amount::whole(shortest + random.random_range(0..4))));
        task.repeats = loops.contains(&task.id).then_some(2);
        for (name, most) in [("A", 1), ("B", 2), ("C", 100)] {
            let amount = Amount::whole(random.random_range(1..=most));
            task.needs.extend(random.random_bool(0.4).then(|| Need { resource: name.into(), amount }));
        }
    }
    document.deadline = Some(Amount::whole(random.random_range(5..20) * (blocks as u32 + 1)));
    let tasks = document.workflows[0].tasks.clone();
    let case = |_| Case {
        arrival: Amount::whole(random.random_range(0..8 * cases)),
        route: vec![tasks[random.random_range(0..tasks.len())].id.clone()],
        ..Case::default()
    };
    document.cases = (0..cases).map(case).collect();
    document
}

/// Checks a schedule against the net's own firing rule, the intervals and the capacities.
pub fn assert_valid(process: &Process, bookings: &[Booking], timetable: &Timetable) {
    let (net, mut changes) = (&process.flat.net, Vec::new());
    for (booking, entries) in bookings.iter().zip(&timetable.entries) {
        assert_eq!(entries.len(), booking.run.steps.len(), "case {} never ended", booking.name);
        let mut tokens = vec![Vec::<Time>::new(); net.place_count()];
        tokens[process.ends.source.index()].push(booking.arrival);
        for (step, entry) in booking.run.steps.iter().zip(entries) {
            let work = &process.works[step.work];
            assert!((work.shortest..=work.longest).contains(&(entry.end - entry.start)));
            for arc in net[step.transition].takes() {
                assert!(
                    tokens[arc.place.index()].pop().unwrap() <= entry.start,
                    "{} starts before its token is there",
                    work.name
                );
            }
            net[step.transition].gives().for_each(|arc| tokens[arc.place.index()].push(entry.end));
            let held = work.demands.iter().filter(|_| entry.end > entry.start);
            changes.extend(
                held.flat_map(|&(pool, amount)| [(entry.start, amount, pool), (entry.end, -amount, pool)]),
            );
        }
        assert!(tokens[process.ends.sink.index()].len() == 1 && tokens.concat().len() == 1);
    }
    let mut used = vec![0; process.pools.len()];
    for (date, change, pool) in netloom_model::sorted(changes) {
        used[pool] += change;
        assert!(
            used[pool] <= process.pools[pool].capacity,
            "{} is overdrawn at {date}",
            process.pools[pool].name
        );
    }
}
