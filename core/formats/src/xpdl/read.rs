//! Reads XPDL as tools write it.

use netloom_model::{Affects, Amount, Document, Problem, TimeUnit, Trigger, quoted};
use rustc_hash::FxHashMap;

use super::{UNITS, attribute, extended, members, positions};
use crate::flow::{Condition, Gate, Graph, Kind, Loop, Node, Package};
use crate::original;
use crate::xml::Element;

#[derive(Default)]
struct Reading<'t> {
    package: Package,
    /// The names of participants, and of lanes, by id.
    participants: FxHashMap<&'t str, &'t str>,
    lanes: FxHashMap<&'t str, &'t str>,
    /// The ids of other packages, whose processes are not in the file.
    external: Vec<&'t str>,
    /// That of the process being read.
    unit: TimeUnit,
}

fn title(element: Element<'_>) -> (&str, &str) {
    let id = attribute(element, "Id");
    (id, Some(attribute(element, "Name")).filter(|name| !name.is_empty()).unwrap_or(id))
}

fn unit(process: Element) -> Option<TimeUnit> {
    let code = process.child("ProcessHeader")?.attribute("DurationUnit")?;
    UNITS.iter().find(|unit| unit.0 == code).map(|unit| unit.1)
}

fn gate(name: &str) -> Option<Gate> {
    match &*name.to_ascii_lowercase() {
        "xor" | "xorevent" | "exclusive" => Some(Gate::Xor),
        "and" | "parallel" => Some(Gate::And),
        "or" | "inclusive" | "complex" => Some(Gate::Or),
        _ => None,
    }
}

fn estimate(activity: Element<'_>) -> Option<&str> {
    let times = activity.child("SimulationInformation")?.child("TimeEstimation")?;
    // The duration includes waiting, which a schedule works out for itself.
    ["WorkingTime", "Duration"]
        .iter()
        .filter_map(|name| times.child(name))
        .map(Element::text)
        .find(|text| !text.is_empty())
}

pub fn read(root: Element, name: &str) -> Result<Document, Problem> {
    let ours =
        members(root, "ExtendedAttributes", "ExtendedAttribute").find_map(|own| own.child(original::ELEMENT));
    original::restore(
        ours,
        original::Form::FlowGraph,
        || super::fingerprint(root),
        || read_package(root, name),
    )
}

fn read_package(root: Element, name: &str) -> Result<Document, Problem> {
    let mut reading = Reading::default();
    let processes = || members(root, "WorkflowProcesses", "WorkflowProcess");
    let timed = |process: &Element| {
        members(*process, "Activities", "Activity").any(|activity| estimate(activity).is_some())
    };
    reading.package.time_unit = processes().filter(timed).find_map(unit).unwrap_or_default();
    reading.package.name =
        Some(attribute(root, "Name")).filter(|name| !name.is_empty()).unwrap_or(name).into();
    reading.participants.extend(members(root, "Participants", "Participant").map(title));
    reading
        .external
        .extend(members(root, "ExternalPackages", "ExternalPackage").filter_map(|own| own.attribute("Id")));
    let lanes = members(root, "Pools", "Pool").flat_map(|pool| members(pool, "Lanes", "Lane"));
    reading.lanes.extend(lanes.map(|lane| (attribute(lane, "Id"), attribute(lane, "Name"))));
    reading.package.pools.extend(
        members(root, "Pools", "Pool")
            .map(|pool| (attribute(pool, "Id").into(), attribute(pool, "Process").into())),
    );
    let flows = members(root, "MessageFlows", "MessageFlow");
    reading
        .package
        .messages
        .extend(flows.map(|flow| (attribute(flow, "Source").into(), attribute(flow, "Target").into())));
    for process in processes() {
        reading.participants.extend(members(process, "Participants", "Participant").map(title));
        reading.unit = unit(process).unwrap_or(reading.package.time_unit);
        let id = attribute(process, "Id");
        reading.process(process, id.into(), id);
        for set in members(process, "ActivitySets", "ActivitySet") {
            reading.process(set, format!("{id}.{}", attribute(set, "Id")), id);
        }
    }
    reading.package.document()
}

impl<'t> Reading<'t> {
    /// Adds a process or an activity set. Sets are told apart by the process that `owns` them.
    fn process(&mut self, process: Element<'t>, id: String, owner: &str) {
        self.package.omissions.scope = Some(id.clone());
        // Oryx writes some activities twice.
        let mut seen = rustc_hash::FxHashSet::default();
        let activities: Vec<_> = members(process, "Activities", "Activity")
            .filter(|&activity| seen.insert(title(activity)))
            .collect();
        let nodes = activities.iter().map(|&activity| self.node(activity, owner)).collect();
        let mut graph = Graph { id, name: attribute(process, "Name").into(), nodes, edges: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (index, &activity) in activities.iter().enumerate() {
            if numbers.insert(attribute(activity, "Id"), index).is_some() {
                self.behaves_otherwise(
                    "These activities have another's id, and get all its transitions:",
                    &graph.nodes[index],
                );
            }
        }
        for (node, activity) in graph.nodes.iter_mut().zip(&activities) {
            let target = activity
                .child("Event")
                .and_then(|event| event.child("IntermediateEvent")?.attribute("Target"));
            node.host = target.and_then(|host| numbers.get(host).copied());
        }
        if ["AdHoc", "Adhoc", "TriggeredByEvent"].iter().any(|flag| attribute(process, flag) == "true")
            && !activities.is_empty()
        {
            let opening = "These processes run ad hoc or on an event, and are read as plain ones:";
            self.package.omissions.add(opening, Affects::Behaviour, &quoted(title(process).1));
        }
        positions::read(&activities, &mut graph);
        for transition in members(process, "Transitions", "Transition") {
            let [Some(from), Some(to)] =
                ["From", "To"].map(|end| numbers.get(attribute(transition, end)).copied())
            else {
                let opening = "These transitions lack a start or an end in their process, and are left out:";
                self.package.omissions.add(opening, Affects::Behaviour, &quoted(title(transition).1));
                continue;
            };
            let (edge, (id, name)) = (graph.connect(from, to), title(transition));
            // Tools name a transition by its id unless the user does otherwise.
            edge.name = if name == id || name == "Transition" { "" } else { name }.into();
            (edge.id, edge.condition) =
                (id.into(), transition.child("Condition").map(condition).unwrap_or_default());
            self.package.note_quantities(&graph.nodes[to], [transition.attribute("Quantity"), None]);
        }
        graph.drop_idle_truths();
        graph.order_choices(|node| {
            let splits = members(activities[node], "TransitionRestrictions", "TransitionRestriction")
                .filter_map(|own| own.child("Split"));
            splits
                .flat_map(|split| members(split, "TransitionRefs", "TransitionRef"))
                .map(|own| attribute(own, "Id"))
                .collect()
        });
        for (node, activity) in graph.nodes.iter_mut().zip(&activities) {
            if activity
                .children_named("Deadline")
                .any(|deadline| attribute(deadline, "Execution") == "ASYNCHR")
            {
                self.behaves_otherwise(
                    "A deadline starts a branch beside these activities, and is read as stopping them:",
                    node,
                );
            }
            if attribute(*activity, "IsForCompensation") == "true" {
                self.behaves_otherwise(
                    "These activities compensate for others, and are read as plain ones:",
                    node,
                );
            }
        }
        add_marked_ends(process, &activities, &numbers, &mut graph);
        // Some tools keep a setting of their own as an activity that is neither drawn nor connected.
        let sides = graph.sides();
        let is_hidden = |index: usize| {
            let graphics = activities.get(index).and_then(|&activity| positions::graphics(activity));
            graphics.is_some_and(|graphics| attribute(graphics, "IsVisible") == "false")
                && sides.ins[index].is_empty()
                && sides.outs[index].is_empty()
        };
        let hidden = Vec::from_iter((0..graph.nodes.len()).map(is_hidden));
        if !(hidden.contains(&true) && hidden.contains(&false)) {
            return self.package.processes.push(graph);
        }
        let hidden_part =
            Graph { id: format!("{}-hidden", graph.id), name: String::new(), ..graph.extract(&hidden) };
        for node in &hidden_part.nodes {
            let opening =
                "These activities are neither drawn nor connected, and are kept in a workflow apart:";
            self.package.omissions.add(opening, Affects::Nothing, &node.mention());
        }
        let drawn_part = graph.extract(&Vec::from_iter(hidden.iter().map(|is_hidden| !is_hidden)));
        self.package.processes.extend([drawn_part, hidden_part]);
    }

    fn behaves_otherwise(&mut self, opening: &'static str, node: &Node) {
        self.package.omissions.add(opening, Affects::Behaviour, &node.mention());
    }

    fn node(&mut self, activity: Element<'t>, owner: &str) -> Node {
        let (id, name, route) =
            (attribute(activity, "Id"), attribute(activity, "Name"), activity.child("Route"));
        let mut node = match (route, activity.child("Event").and_then(|event| event.children().next())) {
            (Some(route), _) => {
                Node::gateway(gate(attribute(route, "GatewayType")).unwrap_or_default(), id, name)
            }
            (_, Some(event)) => self.event(event, Node::new(Kind::Event, id, name)),
            _ if id == "BonitaStart" => Node::new(Kind::Start, id, ""),
            _ if id == "BonitaEnd" => Node::new(Kind::End, id, ""),
            _ => self.activity(activity, owner),
        };
        let restriction = |side| {
            members(activity, "TransitionRestrictions", "TransitionRestriction")
                .find_map(|own| own.child(side))
        };
        let [join, split] = ["Join", "Split"].map(restriction);
        let typed = |side: Option<Element>| gate(attribute(side?, "Type"));
        // Some tools give every gateway exclusive restrictions, whatever its stated kind.
        if node.kind != Kind::Gateway || node.split == Gate::Xor {
            (node.join, node.split) = (typed(join).unwrap_or(node.join), typed(split).unwrap_or(node.split));
        }
        node.lenient =
            node.join == Gate::And && route.is_none_or(|route| route.attribute("GatewayType").is_none());
        let mut kinds = [route, split, join].into_iter().flatten().flat_map(Element::attributes);
        if kinds
            .clone()
            .any(|own| matches!(own, ("ExclusiveType" | "XORType", "Event") | ("Type", "XOREVENT")))
            && node.split == Gate::Xor
            && route.is_some()
        {
            node.split = Gate::Race;
        }
        if kinds.any(|own| matches!(own, ("GatewayType" | "Type", "Complex"))) {
            self.behaves_otherwise("These complex gateways are read as inclusive ones:", &node);
        }
        // Without a stated kind a route is no parallel gateway, and its AND split heeds conditions as an activity's does.
        if route.is_some_and(|route| route.attribute("GatewayType").is_none()) && node.split == Gate::And {
            node.kind = Kind::Event;
        }
        node
    }

    fn event(&mut self, event: Element, mut node: Node) -> Node {
        let detail = event.children().find(|child| child.attribute("CatchThrow").is_some());
        let catches = detail.is_none_or(|detail| attribute(detail, "CatchThrow") != "THROW");
        match (event.name(), attribute(event, "Trigger")) {
            ("StartEvent", trigger) => {
                node.kind = Kind::Start;
                node.has_start_trigger = !matches!(trigger, "" | "None");
            }
            ("EndEvent", _) => {
                (node.kind, node.fails) =
                    (Kind::End, matches!(attribute(event, "Result"), "Error" | "Cancel"));
                node.aborts = node.fails || attribute(event, "Result") == "Terminate";
            }
            (_, "Timer") => node.task.trigger = Some(Trigger::Time),
            (_, "Message" | "Conditional" | "Rule") if catches => node.task.trigger = Some(Trigger::Message),
            (_, "Link") => {
                node.link = Some(
                    event
                        .child("TriggerResultLink")
                        .and_then(|link| link.attribute("Name").or(link.attribute("LinkId")))
                        .unwrap_or(&node.task.name)
                        .into(),
                )
            }
            (_, "Signal") if catches => self.behaves_otherwise(
                "These events wait for a signal, and are read as if it always came:",
                &node,
            ),
            (_, "Compensation") => {
                self.behaves_otherwise("These events undo work, and are read as plain ones:", &node)
            }
            _ => {}
        }
        if attribute(event, "Interrupting") == "false" && event.attribute("Target").is_some() {
            self.behaves_otherwise(
                "These boundary events start a branch beside their activity, and are read as stopping it:",
                &node,
            );
        }
        node
    }

    fn activity(&mut self, activity: Element<'t>, owner: &str) -> Node {
        let mut node = Node::new(Kind::Activity, attribute(activity, "Id"), attribute(activity, "Name"));
        let implementation = activity.child("Implementation").and_then(|own| own.children().next());
        let kind = implementation.filter(|own| own.name() == "Task").and_then(|task| task.children().next());
        node.task.trigger = match kind.map(Element::name) {
            Some("TaskUser" | "TaskManual") => Some(Trigger::Resource),
            Some("TaskReceive") => Some(Trigger::Message),
            _ => None,
        };
        if let Some(block) = activity.child("BlockActivity") {
            node.task.subprocess = Some(format!(
                "{owner}.{}",
                block.attribute("ActivitySetId").unwrap_or(attribute(block, "BlockId"))
            ));
        } else if let Some(call) = implementation.filter(|own| own.name() == "SubFlow") {
            if attribute(call, "Execution") == "ASYNCHR" {
                let opening = "These activities start a process of its own and do not wait for it:";
                self.package.omissions.add(opening, Affects::Nothing, &node.mention());
            } else {
                let package = Some(attribute(call, "PackageRef")).filter(|id| self.external.contains(id));
                let id = Some(attribute(call, "Id")).filter(|id| !id.is_empty());
                node.task.subprocess =
                    id.map(|id| package.map_or(id.into(), |package| format!("{package}.{id}")));
            }
        }
        let performers = [activity].into_iter().chain(kind).flat_map(|owner| {
            owner.children_named("Performer").chain(members(owner, "Performers", "Performer"))
        });
        let performer = performers.map(Element::text).find(|id| !id.is_empty() && !id.starts_with('-'));
        let lane = || self.lanes.get(attribute(positions::graphics(activity)?, "LaneId")).copied();
        let role = performer.map(|id| self.participants.get(id).copied().unwrap_or(id)).or_else(lane);
        node.task.role = role.filter(|role| !role.is_empty()).map(String::from);
        if let Some(text) = estimate(activity) {
            let scale = f64::from(self.unit.seconds()) / f64::from(self.package.time_unit.seconds());
            node.task.duration = Amount::parse(text)
                .and_then(|time| Amount::new(time.value() * scale))
                .map(|time| (time, time));
            if node.task.duration.is_none() {
                self.package.omissions.add(
                    "These activities' durations are not numbers, and are not kept:",
                    Affects::Nothing,
                    &node.mention(),
                );
            }
        }
        let repetition =
            activity.child("Loop").and_then(|own| own.attribute("LoopType").or(own.attribute("Type")));
        node.loops = (repetition == Some("Standard")).then(|| {
            let rules = activity.child("Loop").and_then(|own| own.child("LoopStandard"));
            let rule = |name| rules.map(|rules| attribute(rules, name)).unwrap_or_default();
            node.task.repeats = rule("LoopMaximum").parse().ok().filter(|&most| most > 0);
            let test = rules
                .and_then(|rules| rules.child("LoopCondition"))
                .map_or(rule("LoopCondition"), Element::text);
            Loop { condition: test.into(), tests_first: rule("TestTime") == "Before" }
        });
        let quantities = ["StartQuantity", "CompletionQuantity"].map(|name| activity.attribute(name));
        node.multiple = repetition == Some("MultiInstance");
        self.package.note_quantities(&node, quantities);
        node
    }
}

fn condition(element: Element) -> Condition {
    let expression = element.children().find(|child| !child.text().is_empty()).unwrap_or(element);
    match (attribute(element, "Type"), expression.text()) {
        ("OTHERWISE", _) => Condition::Otherwise,
        ("EXCEPTION" | "DEFAULTEXCEPTION", _) => Condition::Exception,
        (_, "") => Condition::None,
        (_, "true" | "TRUE") => Condition::always(),
        (_, text) if attribute(expression, "ScriptType") == super::write::RHAI => {
            Condition::Rhai(text.into())
        }
        (_, text) => Condition::Foreign(text.into()),
    }
}

/// XPDL 1.0 has no events, so where a process starts or ends within a loop, only marks tell: Together's, or a later version's.
fn add_marked_ends(
    process: Element,
    activities: &[Element],
    numbers: &FxHashMap<&str, usize>,
    graph: &mut Graph,
) {
    let marked = |names: [&'static str; 2]| {
        let values =
            names.into_iter().flat_map(|name| extended(process, name)).flat_map(|value| value.split(','));
        Vec::from_iter(
            values.filter_map(|part| numbers.get(part.strip_prefix("CONNECTING_ACTIVITY_ID=")?).copied()),
        )
    };
    let (mut starts, sides) =
        (marked(["JaWE_GRAPH_START_OF_WORKFLOW", "JaWE_GRAPH_START_OF_BLOCK"]), graph.sides());
    if starts.is_empty() && graph.nodes.iter().all(|node| node.kind != Kind::Start) {
        let flagged = activities.iter().position(|&own| attribute(own, "StartActivity") == "true");
        starts.extend(
            process.attribute("DefaultStartActivityId").and_then(|id| numbers.get(id).copied()).or(flagged),
        );
    }
    if starts.iter().any(|&first| !sides.ins[first].is_empty()) {
        let start = graph.add(Node::new(Kind::Start, "start", "").at(graph.beside(starts[0], -1)));
        starts.into_iter().for_each(|first| _ = graph.connect(start, first));
    }
    for last in marked(["JaWE_GRAPH_END_OF_WORKFLOW", "JaWE_GRAPH_END_OF_BLOCK"]) {
        if sides.outs[last].iter().any(|&edge| graph.edges[edge].condition != Condition::Exception) {
            graph.add_end(last).condition = Condition::Otherwise;
        }
    }
}
