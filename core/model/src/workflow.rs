//! One workflow as it is drawn: places, tasks, arcs and notes.

use serde::{Deserialize, Serialize};

use crate::{Amount, Distribution, is_default};

/// A drawing of a net. Ids are unique among its places, tasks and notes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routing: Routing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub places: Vec<Place>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tasks: Vec<Task>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arcs: Vec<Arc>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
}

/// How arcs run between their ends and bends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Routing {
    /// In curves that follow the flow from left to right.
    #[default]
    Curved,
    Straight,
}

/// A position `[x, y]`, with y growing downwards. A task is 40 wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Point(pub i32, pub i32);

/// A condition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tokens: u32,
    /// For as many of the tokens as are listed, the date before which each cannot be consumed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timestamps: Vec<Amount>,
    /// The centre.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Point>,
    /// The label's centre, relative to `at`. Without it the label finds a free side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<Point>,
}

/// A step of the workflow, which lowers to one or more transitions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub join: Join,
    #[serde(default, skip_serializing_if = "is_default")]
    pub split: Split,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trigger: Option<Trigger>,
    /// It only routes tokens, and stands for no work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silent: bool,
    /// The id of the workflow that is substituted for this task. The document may lack it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subprocess: Option<String>,
    /// The name of the activity that it stands for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub activity: Option<String>,
    /// Each `[input or output, field]` where the case's data calls it otherwise than the activity does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<(String, String)>,
    /// Each `[parameter, value]` that differs from the activity's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Vec<(String, String)>,
    /// The name of the resource that does the task.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<String>,
    /// How much of the role it takes. Without it, one unit or all 100%.
    #[serde(default, skip_serializing_if = "is_default")]
    pub share: Option<Amount>,
    /// The name of the organisational unit in which it is done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// Resources besides the role.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    /// `[shortest, longest]`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<(Amount, Amount)>,
    /// `[from, to]`: the most likely durations, within those two. Without it, their middle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub likely: Option<(Amount, Amount)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub distribution: Distribution,
    /// In a loop, how often it can happen in one case at most.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: Option<u32>,
    /// The ids that an imported file gave to this task's transitions, in the order of the lowering.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transition_ids: Vec<String>,
    /// The centre.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Point>,
    /// The label's centre, relative to `at`. Without it the label finds a free side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<Point>,
}

/// How a task takes its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Join {
    /// Like `and`, but drawn as a bare transition.
    #[default]
    Plain,
    And,
    Xor,
}

/// How a task gives its outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    /// Like `and`, but drawn as a bare transition.
    #[default]
    Plain,
    And,
    Xor,
    /// Any one or more of the outputs.
    AndOr,
}

/// What a task waits for from its environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    #[default]
    Resource,
    Message,
    Time,
}

impl Trigger {
    pub fn word(self) -> &'static str {
        ["resource", "message", "time"][self as usize]
    }
}

/// A task's demand on a resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub resource: String,
    pub amount: Amount,
}

/// An arc between a place and a task. No two arcs have the same ends and kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Arc {
    pub from: String,
    pub to: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: ArcKind,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub weight: u32,
    /// How often a choice takes this arc, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub probability: Option<Amount>,
    /// A condition on the case's data, in Rhai, or `else`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guard: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bends: Vec<Point>,
}

fn one() -> u32 {
    1
}

fn is_one(weight: &u32) -> bool {
    *weight == 1
}

/// Read and inhibitor arcs run from the place to the task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ArcKind {
    #[default]
    Normal,
    /// The task needs the tokens and leaves them there.
    Read,
    /// The task is blocked while the place holds `weight` tokens or more.
    Inhibitor,
}

/// Free text on the canvas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub id: String,
    pub text: String,
    /// The centre.
    pub at: Point,
}

/// A place or a task, by its index in the workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Node {
    Place(usize),
    Task(usize),
}

impl Arc {
    pub fn new(from: &str, to: &str) -> Self {
        let (from, to) = (from.into(), to.into());
        Self {
            from,
            to,
            kind: ArcKind::Normal,
            weight: 1,
            probability: None,
            guard: String::new(),
            bends: Vec::new(),
        }
    }
}

impl Task {
    /// What a drawing calls it. A silent task shows no name that a program made up, such as `tau` or `skip_7`.
    pub fn caption(&self) -> &str {
        let is_code = !self.name.contains(' ')
            && self.name.contains(|letter: char| letter.is_ascii_digit() || letter == '_');
        match self.silent {
            true if is_code || self.name == self.id || self.name.starts_with("tau") => "",
            true => &self.name,
            false => self.title(),
        }
    }
    /// The name, or the id where there is none.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

impl Workflow {
    /// The name, or the id where there is none.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// Places first, then tasks.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.places.len()).map(Node::Place).chain((0..self.tasks.len()).map(Node::Task))
    }

    pub fn node_count(&self) -> usize {
        self.places.len() + self.tasks.len()
    }

    /// The node's position in [`Self::nodes`].
    pub fn ordinal(&self, node: Node) -> usize {
        match node {
            Node::Place(index) => index,
            Node::Task(index) => self.places.len() + index,
        }
    }

    /// Linear in the number of nodes.
    pub fn find(&self, id: &str) -> Option<Node> {
        self.nodes().find(|&node| self.id_of(node) == id)
    }

    pub fn id_of(&self, node: Node) -> &str {
        match node {
            Node::Place(index) => &self.places[index].id,
            Node::Task(index) => &self.tasks[index].id,
        }
    }

    pub fn position(&self, node: Node) -> Option<Point> {
        match node {
            Node::Place(index) => self.places[index].at,
            Node::Task(index) => self.tasks[index].at,
        }
    }

    pub fn position_mut(&mut self, node: Node) -> &mut Option<Point> {
        match node {
            Node::Place(index) => &mut self.places[index].at,
            Node::Task(index) => &mut self.tasks[index].at,
        }
    }

    pub fn label_offset(&self, node: Node) -> Option<Point> {
        match node {
            Node::Place(index) => self.places[index].label,
            Node::Task(index) => self.tasks[index].label,
        }
    }

    pub fn label_offset_mut(&mut self, node: Node) -> &mut Option<Point> {
        match node {
            Node::Place(index) => &mut self.places[index].label,
            Node::Task(index) => &mut self.tasks[index].label,
        }
    }

    pub fn forget_layout(&mut self) {
        self.nodes().for_each(|node| *self.position_mut(node) = None);
        self.arcs.iter_mut().for_each(|arc| arc.bends.clear());
    }

    /// Every absolute position: of nodes, bends and notes.
    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        (self.places.iter_mut().filter_map(|place| place.at.as_mut()))
            .chain(self.tasks.iter_mut().filter_map(|task| task.at.as_mut()))
            .chain(self.arcs.iter_mut().flat_map(|arc| &mut arc.bends))
            .chain(self.notes.iter_mut().map(|note| &mut note.at))
    }
}
