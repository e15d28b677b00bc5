use std::collections::BTreeSet;
use std::rc::Rc;

use netloom_agents::check::{Check, Findings, Rules, World};
use netloom_agents::compile::{Basis, Casting};
use netloom_agents::{Deployment, Script, System};
use netloom_model::{Document, Resource};
use netloom_net::{Marking, TransitionId};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::support::*;

fn check(rules: &Rules) -> Findings {
    Check::new(rules).finish(rules)
}

#[test]
fn random_sound_workflows_pass_the_check_with_every_branch_covered() {
    let mut rng = Rng::seed_from_u64(1);
    for document in (0..60).filter_map(|_| random_sound(&mut rng, 3)) {
        let findings = check(&Deployment::compile(document.clone(), None).unwrap().rules);
        assert!(
            findings.fault.is_none() && findings.uncovered.is_empty() && findings.states.is_some(),
            "{findings:?} {document:?}"
        );
    }
}

#[test]
fn without_the_reduction_the_components_give_the_workflows_own_runs() {
    for rows in [
        "A: i > a b; B: a > c; C: b > d; D: c d > o",
        "A: i > a b; B: a > m; C: b ?m > c; E: b > c; D: c m > o",
    ] {
        let rules = Deployment::compile(document(rows), Some(2)).unwrap().rules;
        let (mut open, mut seen, mut theirs) =
            (vec![(World::new(&rules, 1), Vec::new())], BTreeSet::new(), BTreeSet::new());
        while let Some((world, run)) = open.pop() {
            let tokens = world.roles.iter().flat_map(|tokens| {
                tokens.all().map(|run| format!("{}{}", run.1.0, run.2)).chain(["|".into()])
            });
            if !seen.insert((tokens.collect::<String>(), run.clone())) {
                continue;
            }
            let steps = world.steps(&rules);
            if steps.is_empty() {
                assert!(world.has_ended());
                theirs.insert(run.clone());
            }
            for step in steps {
                let mut next = world.clone();
                next.take(&rules, step).unwrap();
                open.push((
                    next,
                    run.iter().copied().chain(rules.shown(step)).collect::<Vec<TransitionId>>(),
                ));
            }
        }
        let net = &rules.workflow.net;
        let (mut open, mut own) = (vec![Vec::new()], BTreeSet::new());
        while let Some(run) = open.pop() {
            let marking = net.replay(&Marking::single(net, rules.ends.source), &run).unwrap();
            open.extend(net.enabled(&marking).map(|step| [&run[..], &[step]].concat()));
            own.extend((marking[rules.ends.sink] > 0).then_some(run));
        }
        assert_eq!(theirs, own);
    }
}

/// The fault that the check finds after the scripts, or the nets built from them, have been tampered with.
fn sabotaged(edit: impl Fn(&str) -> String, rewire: impl Fn(&mut Script)) -> Option<String> {
    let sound = Deployment::compile(document("A: i > a b; B: a > c; C: b > d; D: c d > o"), Some(3)).unwrap();
    let mut scripts: Vec<_> =
        sound.scripts().iter().map(|script| Script::load(edit(script.1)).unwrap()).collect();
    scripts.iter_mut().for_each(rewire);
    let rules = Rules::new(
        Rc::new(System::link(scripts).unwrap()),
        &sound.flat.net,
        &sound.rules.ids,
        sound.rules.ends,
    );
    check(&rules).fault.map(|fault| fault.sentence)
}

#[test]
fn the_check_catches_a_lost_message_a_join_that_ignores_the_case_and_an_early_stop() {
    const TO_JOIN: &str = r#"#{ to: "Role 3", at: #{ act: "D", pre: 2 } }"#;
    assert_eq!(sabotaged(str::to_owned, |_| {}), None);
    let lost = sabotaged(|source| source.replace(TO_JOIN, ""), |_| {});
    assert_eq!(lost.unwrap(), "The agents come to a standstill while “D” waits for a message.");
    let early =
        sabotaged(|source| source.replace(TO_JOIN, &format!(r#"{TO_JOIN}, #{{ to: "Role 1" }}"#)), |_| {});
    assert_eq!(early.unwrap(), "“Role 1” stops before every case has finished.");
    let mixed = sabotaged(str::to_owned, |script| {
        let component = &mut script.component;
        let join = component.nests().find(|&nest| &**component.name(nest) == "D");
        let terminals = join.into_iter().flat_map(|nest| component.holder(nest).places.clone().take(2));
        terminals
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|place| component.net.shared[place as usize] = true);
    });
    assert_eq!(
        mixed.unwrap(),
        "With several cases in flight: “D” happens when the workflow does not allow it."
    );
}

#[test]
fn a_space_that_is_too_large_is_sampled() {
    let all = |letter: char| (0..40).map(|n| format!("{letter}{n} ")).collect::<String>();
    let branches: String = (0..40).map(|n| format!("T{n}: a{n} > b{n};")).collect();
    let wide = document(&format!("F: i > {}; {branches} J: {} > o", all('a'), all('b')));
    let findings = check(&Deployment::compile(wide, Some(4)).unwrap().rules);
    assert!(findings.states.is_none() && findings.samples > 10 && findings.fault.is_none(), "{findings:?}");
}

fn casting(document: &Document) -> (Casting, u64) {
    let flat = document.lower(0).unwrap();
    let casting = Casting::new(document, &flat, None);
    let hand_overs = casting.hand_overs(&flat);
    (casting, hand_overs)
}

#[test]
fn on_a_chain_the_roles_have_the_fewest_hand_overs_that_able_and_manual_ones_allow() {
    let mut rng = Rng::seed_from_u64(2);
    for _ in 0..100 {
        let mut chain = document(&(0..6).map(|n| format!("T{n}: p{n} > p{};", n + 1)).collect::<String>());
        chain.resources =
            (0..3).map(|role| Resource { name: role.to_string(), ..Default::default() }).collect();
        let mut sets: Vec<u32> = (0..6).map(|_| rng.random_range(1..8)).collect();
        for (task, set) in sets.iter().enumerate() {
            implement(&mut chain, &format!("T{task}"), ">", "").roles =
                (0..3).filter(|role| set >> role & 1 == 1).map(|role| role.to_string()).collect();
        }
        (chain.workflows[0].tasks[2].role, sets[2]) = (Some("1".into()), 0b10);
        let allowed = |roles: &Vec<u32>| roles.iter().zip(&sets).all(|(role, set)| set >> role & 1 == 1);
        let all = (0..3_u32.pow(6))
            .map(|number| (0..6).map(|digit| number / 3_u32.pow(digit) % 3).collect())
            .filter(allowed);
        let fewest = all.map(|roles| roles.windows(2).filter(|pair| pair[0] != pair[1]).count() as u64).min();
        let (casting, hand_overs) = casting(&chain);
        assert!(allowed(&casting.tasks.iter().map(|task| casting.roles[task.1].parse().unwrap()).collect()));
        assert_eq!(Some(hand_overs), fewest);
    }
}

#[test]
fn what_agents_cannot_do_is_refused_by_name() {
    let refusal = |document| Deployment::compile(document, None).err().unwrap().cause;
    assert!(refusal(document("A: i > a; B: a !i > o")).starts_with("“B” has an inhibitor arc"));
    assert!(refusal(document("A: i > a*2000; B: a*2000 > o")).contains("1,000"));
    let mut nobody = document("A: i > o");
    implement(&mut nobody, "A", ">", "1 +").roles.clear();
    assert!(refusal(nobody.clone()).starts_with("The code of “A” cannot be read."));
    nobody.activities[0].code = "1".into();
    assert_eq!(
        (casting(&nobody).0.tasks[0].2, &*refusal(nobody)),
        (Basis::Impossible, "No role is able to do “A”.")
    );
}

#[test]
fn names_never_become_code() {
    let name = "\"}; throw 1; /* \\ `${x}` {{ y }}\n\u{202E}😀";
    let mut document = document("A: i > a; B: a > o; C: a > o");
    ["A", "B", "C"].into_iter().for_each(|task| _ = implement(&mut document, task, ">", "#{}"));
    let activity = &mut document.activities[0];
    (activity.name, activity.roles, activity.outputs) = (name.into(), vec![name.into()], vec![name.into()]);
    activity.parameters =
        vec![(name.into(), name.into()), ("big".into(), "[1e300, -2, 18446744073709551615, null]".into())];
    activity.code = "parameter.remove(\"big\"); parameter".into();
    document.workflows[0].tasks[0].activity = Some(name.into());
    document.workflows[0].tasks.iter_mut().for_each(|task| task.name = name.into());
    let deployment = Deployment::compile(document, None).unwrap();
    assert!(
        deployment
            .scripts()
            .iter()
            .all(|script| script.0.chars().all(|letter| letter.is_alphanumeric() || "-.".contains(letter)))
    );
    assert_eq!(settle(&mut start(&deployment, false, 1, brief(1, &[])))[0].output[name], name);
}
