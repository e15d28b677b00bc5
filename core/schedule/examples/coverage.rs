//! Measures how often the 95% intervals of a simulation hold the true mean, on queues with a closed form.
//!
//! Usage: `coverage [SEED_COUNT]`

use std::rc::Rc;

use netloom_model::{Amount, Distribution, Scenario, Study};
use netloom_schedule::Process;
use netloom_schedule::simulate::{Estimate, Outcome, Simulation};

const SERVICE_TIME: f64 = 8.0;
const DEADLINE: u32 = 100;

type Measure = (&'static str, fn(&Outcome) -> &Estimate, f64);

struct Queue {
    name: &'static str,
    table: &'static str,
    distribution: Distribution,
    /// The second moment of the service time over the square of its mean.
    variability: f64,
}

fn print_coverage(queue: &Queue, load: f64, count: Option<u32>, replications: u32, seed_count: u64) {
    let mut document = netloom_formats::read(queue.table.as_bytes(), "").expect("the table is valid");
    document.workflows[0].tasks[0].distribution = queue.distribution;
    document.deadline = Some(Amount::whole(DEADLINE));
    let process = Rc::new(Process::new(&document).expect("it is a workflow net"));
    let scenario = Scenario { gap: Amount::new(SERVICE_TIME / load), ..Scenario::default() };
    let outcomes = Vec::from_iter((0..seed_count).map(|seed| {
        let study = Study { count, replications: Some(replications), seed: Some(seed), ..Study::default() };
        Simulation::new(&process, &document, &study, &scenario).and_then(Simulation::finish).expect("it ends")
    }));
    // Pollaczek and Khinchine. With exponential service the flow time is exponential too.
    let flow_time = SERVICE_TIME * (1.0 + queue.variability * load / 2.0 / (1.0 - load));
    let mut measures: Vec<Measure> = vec![
        ("flow time", |outcome| &outcome.flow_time, flow_time),
        ("utilisation", |outcome| &outcome.pools[0].utilisation, load),
    ];
    if queue.table.contains("100%") {
        measures.pop();
    }
    if queue.distribution == Distribution::Exponential {
        measures.push(("late", |outcome| &outcome.late_share, (-f64::from(DEADLINE) / flow_time).exp()));
    }
    print!(
        "{}, load {load}, {replications} x {}:",
        queue.name,
        count.map_or("default".into(), |count| count.to_string())
    );
    for (name, select, truth) in measures {
        let holds = |estimate: &Estimate| Some((estimate.mean - truth).abs() <= estimate.margin?);
        let given = Vec::from_iter(outcomes.iter().map(select).filter_map(holds));
        print!("  {name} {}/{}", given.iter().filter(|&&holds| holds).count(), given.len());
    }
    println!();
}

fn main() {
    let seed_count =
        std::env::args().nth(1).map_or(200, |text| text.parse().expect("SEED_COUNT is a number"));
    let sigma = (16.0_f64).ln() / 2.0 / 1.644_853_6;
    let queues = [
        Queue {
            name: "M/M/1",
            table: "task,duration,Clerk (1)\nServe,8,1",
            distribution: Distribution::Exponential,
            variability: 2.0,
        },
        Queue {
            name: "M/D/1",
            table: "task,duration,Clerk (1)\nServe,8,1",
            distribution: Distribution::Fixed,
            variability: 1.0,
        },
        Queue {
            name: "M/M/1 by shares",
            table: "task,duration,Clerk (100%)\nServe,8,60",
            distribution: Distribution::Exponential,
            variability: 2.0,
        },
        Queue {
            name: "M/G/1 log-normal",
            table: "task,duration,Clerk (1)\nServe,1.402133-22.434128,1",
            distribution: Distribution::LogNormal,
            variability: (sigma * sigma).exp(),
        },
    ];
    println!("Intervals that hold the true value / intervals given, in {seed_count} runs");
    for queue in &queues {
        for (load, count, replications) in [
            (0.3, Some(1400), 1),
            (0.5, Some(3100), 1),
            (0.5, Some(100), 35),
            (0.8, Some(10_000), 1),
            (0.8, Some(25_000), 1),
            (0.8, Some(1000), 25),
            (0.8, None, 1),
        ] {
            print_coverage(queue, load, count, replications, seed_count);
        }
    }
    for (load, count) in [(0.95, Some(10_000)), (0.95, Some(460_000)), (0.95, None), (0.98, None)] {
        print_coverage(&queues[0], load, count, 1, seed_count);
    }
}
