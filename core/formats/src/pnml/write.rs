//! Writes a workflow's flat net in the standard P/T grammar, with WoPeD's sections for what WoPeD can show.

use std::collections::BTreeMap;

use netloom_model::{
    Amount, Arc, ArcKind, Centres, Document, Flat, Join, Node, Origin, Point, Problem, Side, Split, Spot,
    Stage, Task, UniqueIds, Wiring, Workflow,
};

use super::placement::{Placement, ROLE_OFFSET, TRIGGER_OFFSET};
use super::woped;
use crate::xml::{self, Tree, Writer};
use crate::{Written, original};

const WOPED: &[(&str, &str)] = &[("tool", "WoPeD"), ("version", "1.0")];

pub fn write(document: &Document, workflow: usize) -> Result<Written, Problem> {
    let export = Export::new(document, document.lower_with(workflow, Centres::BetweenOperators)?)?;
    let mut text = export.text(|_| {});
    if !crate::read(text.as_bytes(), "").is_ok_and(|read_back| read_back == *document) {
        let fingerprint = Tree::parse(&text)?.root().child("net").map(super::fingerprint).unwrap_or_default();
        let whole = document.with_main(workflow);
        text = export.text(|writer| {
            writer.element("toolspecific", &[("tool", super::TOOL), ("version", "1")], |writer| {
                original::embed(writer, &whole, &fingerprint)
            });
        });
    }
    Ok(Written { text, warnings: export.warnings() })
}

struct Export<'d> {
    document: &'d Document,
    flat: Flat,
    place_ids: Vec<String>,
    transition_ids: Vec<String>,
    /// The id and code of each task that is written as a WoPeD operator.
    operators: BTreeMap<Spot, (String, &'static str)>,
    ids: UniqueIds,
    placement: Placement,
}

/// Returns the code of the WoPeD operator that behaves as `task` does, if there is one.
fn find_operator_code(task: &Task) -> Option<&'static str> {
    let entry = woped::OPERATORS.iter().find(|entry| (entry.1, entry.2) == (task.join, task.split));
    entry.map(|entry| entry.0)
}

/// WoPeD rebuilds an operator from its outer arcs. It would take the pair for a read arc as one more XOR branch, and its
/// analysis counts every weight at an operator as 1.
fn fits_operator(document: &Document, flat: &Flat, spot: Spot) -> bool {
    let task = document.task_at(flat, spot);
    let has_xor_side = task.join == Join::Xor || task.split == Split::Xor;
    let arcs = &document.workflow_at(flat, spot.instance).arcs;
    let fits = |arc: &Arc| {
        arc.kind == ArcKind::Inhibitor || (arc.weight == 1 && !(has_xor_side && arc.kind == ArcKind::Read))
    };
    flat.wiring(spot.instance).arcs_at(spot.node).iter().all(|&arc| fits(&arcs[arc]))
}

impl<'d> Export<'d> {
    fn new(document: &'d Document, flat: Flat) -> Result<Self, Problem> {
        let (own, mut ids) = (document.flat_ids(&flat), UniqueIds::default());
        let place_ids = own.places.iter().map(|id| ids.claim(&xml::id(id))).collect();
        let (mut transition_ids, mut operators) = (Vec::new(), BTreeMap::new());
        for group in flat.transitions.chunk_by(|a, b| a.task == b.task) {
            let (spot, task) = (group[0].task, document.task_at(&flat, group[0].task));
            let own = own.transitions[transition_ids.len()..][..group.len()].iter().map(|id| xml::id(id));
            let is_operator = !flat.calls.contains_key(&spot) && fits_operator(document, &flat, spot);
            let Some(code) = find_operator_code(task).filter(|_| is_operator) else {
                transition_ids.extend(own.map(|id| ids.claim(&id)));
                continue;
            };
            // WoPeD finds a transition's operator by cutting its id at the first "_op_".
            let operator = ids.claim(&xml::id(&task.id).replace("_op", "-op"));
            let prefix = format!("{operator}_op_");
            transition_ids.extend(own.zip(1..).map(|(id, number)| {
                ids.claim(&if id.starts_with(&prefix) { id } else { format!("{prefix}{number}") })
            }));
            operators.insert(spot, (operator, code));
        }
        let placement = Placement::new(document, &flat)?;
        Ok(Self { document, flat, place_ids, transition_ids, operators, ids, placement })
    }

    fn workflow(&self, spot: Spot) -> &'d Workflow {
        self.document.workflow_at(&self.flat, spot.instance)
    }

    /// An id for the net, the page or an arc that no node has.
    fn spare_id(&self, stem: &str) -> String {
        let mut id = stem.to_owned();
        while self.ids.is_taken(&id) {
            id.push('_');
        }
        id
    }

    fn text(&self, last: impl FnOnce(&mut Writer)) -> String {
        let mut writer = Writer::new();
        writer.element("pnml", &[("xmlns", "http://www.pnml.org/version-2009/grammar/pnml")], |writer| {
            let attributes =
                [("id", &*self.spare_id("net")), ("type", "http://www.pnml.org/version-2009/grammar/ptnet")];
            writer.element("net", &attributes, |writer| {
                text_label(writer, "name", &self.document.name);
                writer.element("page", &[("id", &self.spare_id("page"))], |writer| {
                    (0..self.flat.places.len()).for_each(|place| self.place(writer, place));
                    let groups = self.flat.transitions.chunk_by(|a, b| a.task == b.task);
                    let ranked = groups.flat_map(|group| group.iter().enumerate());
                    ranked
                        .zip(&self.transition_ids)
                        .for_each(|((rank, origin), id)| self.transition(writer, origin, id, rank));
                    self.arcs(writer);
                });
                self.organisation(writer);
                last(writer);
            });
        });
        writer.finish()
    }

    fn place(&self, writer: &mut Writer, index: usize) {
        let spot = self.flat.places[index];
        writer.element("place", &[("id", &self.place_ids[index])], |writer| {
            let mut position = self.placement.corner(spot);
            if let Node::Place(place) = spot.node {
                text_label(writer, "name", &self.workflow(spot).places[place].name);
            } else if !self.operators.contains_key(&spot) {
                position.0 += 50;
            }
            graphics(writer, position, ["40", "40"]);
            if self.flat.marking.0[index] > 0 {
                text_label(writer, "initialMarking", &self.flat.marking.0[index].to_string());
            }
            if let Some((id, code)) = self.operators.get(&spot) {
                writer.element("toolspecific", WOPED, |writer| {
                    writer.empty("operator", &[("id", id), ("type", code)])
                });
            }
        });
    }

    fn transition(&self, writer: &mut Writer, origin: &Origin, id: &str, rank: usize) {
        let (task, operator) =
            (self.document.task_at(&self.flat, origin.task), self.operators.get(&origin.task));
        // Transitions that no operator holds together are set one below the other.
        let down = if operator.is_some() { 0 } else { 50 * rank as i32 };
        let Point(x, y) = self.placement.corner(origin.task);
        let position = Point(x, y.saturating_add(down));
        writer.element("transition", &[("id", id)], |writer| {
            // Without a name, other tools show the id, and logs have the task's own.
            let is_visible = self.document.logged_task(&self.flat, origin).is_some();
            text_label(writer, "name", if is_visible && id != task.id { task.title() } else { &task.name });
            graphics(writer, position, ["40", "40"]);
            if !is_visible {
                // ProM's own mark is an attribute that the grammar forbids. ProM and pm4py read this one too.
                writer.element(
                    "toolspecific",
                    &[("tool", "StochasticPetriNet"), ("version", "0.2")],
                    |writer| {
                        for (key, value) in [
                            ("distributionType", "IMMEDIATE"),
                            ("invisible", "true"),
                            ("priority", "0"),
                            ("weight", "1"),
                        ] {
                            writer.text_with("property", &[("key", key)], value);
                        }
                    },
                );
            }
            // WoPeD takes an operator's settings from its first transition, and would count a second stage's again.
            let no_settings = Task::default();
            let settings = if origin.stage == Stage::End && operator.is_none() { &no_settings } else { task };
            writer.element("toolspecific", WOPED, |writer| {
                self.woped_task(writer, settings, operator, position)
            });
        });
    }

    /// WoPeD needs a position for a trigger and for a role, and a whole number for a time.
    fn woped_task(
        &self,
        writer: &mut Writer,
        task: &Task,
        operator: Option<&(String, &str)>,
        Point(x, y): Point,
    ) {
        if let Some((code, _)) = woped::TRIGGERS.iter().find(|entry| Some(entry.1) == task.trigger) {
            let at = Point(x + TRIGGER_OFFSET.0, y + TRIGGER_OFFSET.1);
            writer.element("trigger", &[("id", ""), ("type", code)], |writer| {
                graphics(writer, at, ["24", "22"])
            });
        }
        if let Some((id, code)) = operator {
            writer.empty("operator", &[("id", id), ("type", code)]);
        }
        if let Some(role) = &task.role {
            let classes = [
                ("roleName", &**role),
                ("organizationalUnitName", task.group.as_deref().unwrap_or_default()),
            ];
            writer.element("transitionResource", &classes, |writer| {
                graphics(writer, Point(x + ROLE_OFFSET.0, y + ROLE_OFFSET.1), ["60", "22"])
            });
        }
        let (time, unit) = woped::round_time(task, self.document.time_unit);
        writer.text("time", &time.to_string());
        writer.text("timeUnit", &(unit as u8).to_string());
    }

    fn arcs(&self, writer: &mut Writer) {
        let mut number = 0;
        let probabilities = Vec::from_iter(
            self.document.workflows.iter().zip(&self.flat.wirings).map(complete_probabilities),
        );
        for ((id, transition), origin) in self.flat.net.transitions().zip(&self.flat.transitions) {
            let instance = origin.task.instance;
            let drawn: BTreeMap<_, _> =
                (origin.arcs.iter().map(|&arc| (self.flat.wiring(instance).links[arc], arc)))
                    .map(|(link, arc)| ((self.flat.instances[instance].places[link.place], link.side), arc))
                    .collect();
            let arcs = (transition.needs().map(|arc| (arc, Side::Input)))
                .chain(transition.leaves().map(|arc| (arc, Side::Output)));
            for ((place, weight), side) in arcs {
                number += 1;
                let (place_id, own_id) = (&*self.place_ids[place.index()], &*self.transition_ids[id.index()]);
                let (source, target) =
                    if side == Side::Input { (place_id, own_id) } else { (own_id, place_id) };
                let attributes =
                    [("id", &*self.spare_id(&format!("a{number}"))), ("source", source), ("target", target)];
                let arc = drawn.get(&(place, side)).copied();
                let probability =
                    arc.and_then(|arc| probabilities[self.flat.instances[instance].workflow][arc]);
                writer.element("arc", &attributes, |writer| {
                    // WoPeD reports an arc without an inscription as damaged.
                    text_label(writer, "inscription", &weight.to_string());
                    let bends =
                        Vec::from_iter(arc.into_iter().flat_map(|arc| self.placement.bends(instance, arc)));
                    if !bends.is_empty() {
                        writer.element("graphics", &[], |writer| {
                            bends.into_iter().for_each(|bend| position(writer, bend))
                        });
                    }
                    if let Some(probability) = probability {
                        writer.element("toolspecific", WOPED, |writer| {
                            writer.text("probability", &probability.to_string())
                        });
                    }
                });
            }
        }
    }

    fn organisation(&self, writer: &mut Writer) {
        let roles = self.document.resources.iter().map(|role| ("role", &role.name, &role.members));
        let classes: Vec<_> = roles
            .chain(self.document.groups.iter().map(|group| ("organizationUnit", &group.name, &group.members)))
            .collect();
        if classes.is_empty() {
            return;
        }
        let people: std::collections::BTreeSet<_> = classes.iter().flat_map(|class| class.2).collect();
        writer.element("toolspecific", WOPED, |writer| {
            writer.element("resources", &[], |writer| {
                people.iter().for_each(|person| writer.empty("resource", &[("Name", person)]));
                classes.iter().for_each(|(kind, name, _)| writer.empty(kind, &[("Name", name)]));
                for (_, name, members) in &classes {
                    members.iter().for_each(|person| {
                        writer.empty("resourceMapping", &[("resourceClass", name), ("resourceID", person)])
                    });
                }
            });
        });
    }

    fn warnings(&self) -> Vec<String> {
        let workflows = &self.document.workflows;
        let has_arc = |kind| workflows.iter().flat_map(|workflow| &workflow.arcs).any(|arc| arc.kind == kind);
        let has_task =
            |test: fn(&Task) -> bool| workflows.iter().flat_map(|workflow| &workflow.tasks).any(test);
        let used: std::collections::BTreeSet<_> =
            self.flat.instances.iter().map(|instance| instance.workflow).collect();
        let timed = has_task(|task| {
            task.share.is_some()
                || !task.needs.is_empty()
                || task.repeats.is_some()
                || task.duration.is_some_and(|(a, b)| a != b)
        }) || self.document.deadline.is_some()
            || workflows
                .iter()
                .flat_map(|workflow| &workflow.places)
                .any(|place| !place.timestamps.is_empty());
        let losses = [
            (
                has_arc(ArcKind::Inhibitor),
                "Standard PNML has no inhibitor arcs: other tools will see the net without them, and it may behave differently.",
            ),
            (
                has_arc(ArcKind::Read),
                "Other tools will see each read arc as a pair of arcs, which behaves the same.",
            ),
            (
                has_task(|task| task.split == Split::AndOr),
                "Other tools will see each AND/OR split as a transition for each set of branches.",
            ),
            (
                has_task(|task| task.subprocess.is_some()),
                "Other tools will see subprocesses written out flat.",
            ),
            (
                used.len() < workflows.len(),
                "Other tools will ignore the workflows that this one does not use, which the file holds for Netloom.",
            ),
            (
                self.flat.transitions.iter().any(|origin| {
                    find_operator_code(self.document.task_at(&self.flat, origin.task)).is_some()
                        && !fits_operator(self.document, &self.flat, origin.task)
                }),
                "WoPeD will show an operator with a weight or a read arc as its plain transitions, which behave the same.",
            ),
            (
                timed,
                "Other tools will ignore intervals, shares, deadlines and timestamps, which the file holds for Netloom.",
            ),
            (
                !self.document.activities.is_empty()
                    || workflows.iter().flat_map(|workflow| &workflow.arcs).any(|arc| !arc.guard.is_empty()),
                "Other tools will ignore activities, their code and guards, which the file holds for Netloom.",
            ),
            (
                workflows.iter().any(|workflow| !workflow.notes.is_empty()),
                "Other tools will ignore notes, which the file holds for Netloom.",
            ),
        ];
        losses.into_iter().filter(|loss| loss.0).map(|loss| loss.1.into()).collect()
    }
}

/// Returns each arc's probability. WoPeD takes a missing one for 1, so beside stated ones it gets its share of the rest.
fn complete_probabilities((workflow, wiring): (&Workflow, &Wiring)) -> Vec<Option<Amount>> {
    let mut probabilities = Vec::from_iter(workflow.arcs.iter().map(|arc| arc.probability));
    let is_choice = |&node: &Node| {
        if let Node::Task(task) = node { workflow.tasks[task].split == Split::Xor } else { true }
    };
    for node in workflow.nodes().filter(is_choice) {
        let (stated, unstated): (Vec<_>, Vec<_>) =
            wiring.outgoing(node).map(|(arc, _)| arc).partition(|&arc| probabilities[arc].is_some());
        let rest = 1.0 - stated.iter().filter_map(|&arc| probabilities[arc]).map(Amount::value).sum::<f64>();
        for &arc in unstated.iter().filter(|_| !stated.is_empty()) {
            probabilities[arc] = Amount::new(rest.max(0.0) / unstated.len() as f64);
        }
    }
    probabilities
}

fn text_label(writer: &mut Writer, name: &str, text: &str) {
    if !text.is_empty() {
        writer.element(name, &[], |writer| writer.text("text", text));
    }
}

fn position(writer: &mut Writer, Point(x, y): Point) {
    writer.empty("position", &[("x", &x.to_string()), ("y", &y.to_string())]);
}

fn graphics(writer: &mut Writer, at: Point, [width, height]: [&str; 2]) {
    writer.element("graphics", &[], |writer| {
        position(writer, at);
        writer.empty("dimension", &[("x", width), ("y", height)]);
    });
}
