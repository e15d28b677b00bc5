//! The two steps of the method: from tasks to roles, and from roles to components and their code.

mod code;
mod roles;
mod translation;

use netloom_data::Plan;
use netloom_model::{ArcKind, Document, Flat, FlatIds, Problem, grouped, limits, quoted};
use netloom_net::Ends;
pub use roles::{Basis, Casting};

pub struct Compilation {
    pub casting: Casting,
    /// One for each of the casting's roles.
    pub sources: Vec<String>,
}

/// Compiles a workflow net, in time linear in its size. The agents are only as sound as it is.
/// Tasks without a role are spread over `spread` new roles, if that is given.
pub fn compile(
    document: &Document,
    flat: &Flat,
    ids: &FlatIds,
    ends: Ends,
    spread: Option<usize>,
) -> Result<Compilation, Problem> {
    refuse_arcs(document, flat)?;
    let plan = Plan::new(document, flat, ids);
    plan.problems.first().cloned().map_or(Ok(()), Err)?;
    let casting = Casting::new(document, flat, spread);
    casting.problem(document, flat).map_or(Ok(()), Err)?;
    let blueprints = translation::blueprints(flat, &plan, &casting, ends);
    let sources = code::sources(&blueprints, &plan);
    Ok(Compilation { casting, sources })
}

fn refuse_arcs(document: &Document, flat: &Flat) -> Result<(), Problem> {
    for origin in &flat.transitions {
        let (workflow, task) =
            (document.workflow_at(flat, origin.task.instance), document.task_at(flat, origin.task));
        for arc in origin.arcs.iter().map(|&arc| &workflow.arcs[arc]) {
            let name = || quoted(task.title());
            let problem = if arc.kind == ArcKind::Inhibitor {
                Problem::new(
                    format!(
                        "{} has an inhibitor arc, which agents cannot honour: a token on its way makes its place look empty.",
                        name()
                    ),
                    "Use a read arc from a place that is marked in the opposite case.",
                )
            } else if arc.weight > limits::AGENT_WEIGHT {
                let limit = grouped(limits::AGENT_WEIGHT.to_string());
                Problem::new(
                    format!("An arc of {} has a weight above {limit}, the limit for agents.", name()),
                    "Each token is a message: count in the case's data instead.",
                )
            } else {
                continue;
            };
            return Err(problem.at_element(&workflow.id, &task.id));
        }
    }
    Ok(())
}
