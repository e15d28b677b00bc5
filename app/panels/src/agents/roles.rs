//! The role-based workflow: complex activities expanded, each task with its role, in swimlanes.

use maud::{Markup, html};
use netloom_agents::compile::{Basis, Casting};
use netloom_diagram::{Scene, lanes};
use netloom_editor::{Command, Editor, Property};
use netloom_model::{
    Arc, ArcKind, Document, Flat, Join, Node, Place, Problem, Resource, Split, Stage, Task, Workflow, count,
};
use netloom_protocol::Slot;

use super::Action;
use crate::View;
use crate::desk::Desk;
use crate::widgets::{breakable, picture, select, sentence};

const MOST_DRAWN: usize = 500;
const MOST_LISTED: usize = 60;

pub struct Roles {
    flat: Flat,
    casting: Casting,
    lanes: Option<Scene>,
}

/// The document's resources, then the roles that it does not list, so that each role keeps its colour.
pub fn palette<'a>(document: &Document, roles: impl Iterator<Item = &'a str>) -> Vec<Resource> {
    let unlisted = roles.filter(|role| document.resources.iter().all(|resource| resource.name != *role));
    document
        .resources
        .iter()
        .cloned()
        .chain(unlisted.map(|name| Resource { name: name.into(), ..Resource::default() }))
        .collect()
}

/// The flat net as a drawing of tasks. A subprocess that joins or splits leaves a silent task to do that.
fn expanded(document: &Document, flat: &Flat, casting: &Casting) -> Workflow {
    let mut workflow = Workflow::default();
    let is_centre = |place: usize| matches!(flat.places[place].node, Node::Task(_));
    let places = (0..flat.places.len()).filter(|&place| !is_centre(place));
    workflow.places.extend(places.map(|place| Place { id: format!("p{place}"), ..Place::default() }));
    let (mut arcs, mut last) = (std::collections::BTreeSet::new(), None);
    for ((id, transition), origin) in flat.net.transitions().zip(&flat.transitions) {
        let side = flat.calls.contains_key(&origin.task).then_some(origin.stage);
        if last.replace((origin.task, side)) != Some((origin.task, side)) {
            let own = document.task_at(flat, origin.task);
            workflow.tasks.push(Task {
                id: format!("t{}", workflow.tasks.len()),
                name: own.title().into(),
                join: if side == Some(Stage::End) { Join::Plain } else { own.join },
                split: if side == Some(Stage::Begin) { Split::Plain } else { own.split },
                trigger: own.trigger.filter(|_| side != Some(Stage::End)),
                silent: own.silent || side.is_some(),
                role: Some(casting.roles[casting.role_of(id.index())].to_string()),
                ..Task::default()
            });
        }
        let task = &workflow.tasks[workflow.tasks.len() - 1].id;
        let sides = [
            (&transition.inputs, ArcKind::Normal),
            (&transition.outputs, ArcKind::Normal),
            (&transition.reads, ArcKind::Read),
            (&transition.inhibitors, ArcKind::Inhibitor),
        ];
        for (number, (side, kind)) in sides.into_iter().enumerate() {
            for arc in side
                .iter()
                .filter(|arc| !is_centre(arc.place.index()) && arcs.insert((task.clone(), number, arc.place)))
            {
                let place = format!("p{}", arc.place.0);
                workflow.arcs.push(Arc {
                    kind,
                    weight: arc.weight,
                    ..if number == 1 { Arc::new(task, &place) } else { Arc::new(&place, task) }
                });
            }
        }
    }
    workflow
}

fn swimlanes(document: &Document, flat: &Flat, casting: &Casting) -> Option<Scene> {
    let (workflow, lanes) =
        (expanded(document, flat, casting), palette(document, casting.roles.iter().map(|role| &**role)));
    let wiring = netloom_model::Wiring::new(&workflow).ok()?;
    let of_tasks: Vec<_> = workflow
        .tasks
        .iter()
        .map(|task| lanes.iter().position(|lane| Some(&lane.name) == task.role.as_ref()))
        .collect::<Option<_>>()?;
    // A place lies with the role that takes its token.
    let lane_of = |node| match (node, wiring.outgoing(node).chain(wiring.incoming(node)).next()) {
        (Node::Task(task), _) | (_, Some((_, Node::Task(task)))) => of_tasks[task],
        _ => 0,
    };
    lanes::scene(workflow, &lanes, lane_of).ok()
}

/// An empty name makes the role automatic again.
pub fn cast(desk: &mut Desk, workflow: &str, task: &str, role: &str) -> Result<(), Problem> {
    desk.edit(false, |document, _| {
        let Some((index, node)) = document
            .workflow_index(workflow)
            .and_then(|index| Some((index, document.workflows[index].find(task)?)))
        else {
            return Ok(());
        };
        let mut editor = Editor::new(document.with_main(index))?;
        editor.run(Command::Set([netloom_diagram::Part::Node(node)].into(), Property::Role(role.into())))?;
        *document = editor.document().clone();
        document.workflows[..=index].rotate_left(1);
        Ok(())
    })
}

impl Roles {
    pub fn new(document: &Document) -> Option<Self> {
        let flat = document.lower(0).ok()?;
        let casting = Casting::new(document, &flat, None);
        let lanes = (flat.places.len() + casting.tasks.len() <= MOST_DRAWN)
            .then(|| swimlanes(document, &flat, &casting))
            .flatten();
        Some(Self { flat, casting, lanes })
    }

    pub fn show(&self, desk: &Desk, view: &mut View) -> Markup {
        let (Self { flat, casting, .. }, document) = (self, &desk.document);
        view.fill(Slot::Board, html! {
            .pane.centred data-key="lanes" role="region" aria-label="Role-based workflow" tabindex="0" {
                @if let Some(scene) = &self.lanes { (picture(scene, "The expanded workflow, with a lane for each role")) }
                @else { p.soft { "Swimlanes are drawn for up to " (MOST_DRAWN) " nodes." } }
            }
        });
        let mut tasks: Vec<_> = casting
            .tasks
            .iter()
            .filter(|task| !flat.calls.contains_key(&task.0) && !document.task_at(flat, task.0).silent)
            .collect();
        tasks.sort_by_key(|task| task.0.instance);
        html! {
            p {
                "With complex activities expanded, " (count(tasks.len() as u64, "task")) " go to " (count(casting.roles.len() as u64, "role"))
                ", with " (count(casting.hand_overs(flat), "hand-over")) "."
            }
            div { @if let Some(warning) = casting.warning(document, flat) { p.fault { (sentence(&warning)) } } }
            @for (number, &&(spot, role, basis)) in tasks.iter().enumerate().take(MOST_LISTED) {
                @if let Some(outer) = flat.instances[spot.instance].caller.filter(|_| number == 0 || tasks[number - 1].0.instance != spot.instance) {
                    p.soft { "In " b { (breakable(document.task_at(flat, outer).title())) } }
                }
                @let task = document.task_at(flat, spot);
                @let able = task.activity.as_ref().and_then(|name| document.activity(name)).map_or(&[][..], |activity| &activity.roles);
                @let automatic = match basis { Basis::Impossible => "No role is able".into(), _ if task.role.is_some() => "Automatic".into(), _ => format!("{} (automatic)", casting.roles[role]) };
                @let others = document.resources.iter().map(|resource| &resource.name).filter(|name| able.is_empty() || (task.role.as_ref() == Some(name) && !able.contains(name)));
                @let options = [("", &*automatic)].into_iter().chain(able.iter().chain(others).map(|name| (&**name, &**name)));
                label.cast {
                    span { (breakable(task.title())) }
                    (select(&format!("Role of {}", task.title()), options, task.role.as_deref().unwrap_or_default(), Action::Cast(document.workflow_at(flat, spot.instance).id.clone(), task.id.clone())))
                }
            }
            @if tasks.len() > MOST_LISTED { p.soft { "The inspector sets the roles of the other " (tasks.len() - MOST_LISTED) "." } }
        }
    }
}
