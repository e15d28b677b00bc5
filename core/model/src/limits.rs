//! Every stated limit, defined once.

/// Bytes in a file, or in a link once unpacked.
pub const FILE_BYTES: usize = 64 << 20;
/// Nodes after subprocesses and operators are expanded.
pub const NODES: usize = 500_000;
/// Arcs after subprocesses and operators are expanded.
pub const ARCS: usize = 5_000_000;
/// Levels of subprocesses.
pub const SUBPROCESS_DEPTH: usize = 64;
/// Levels of XML elements.
pub const XML_DEPTH: usize = 128;
/// Outgoing arcs of an AND/OR split.
pub const OR_BRANCHES: usize = 12;
/// Operations in one run of an activity's code or of a guard.
pub const SCRIPT_OPERATIONS: u64 = 50_000_000;
/// Seconds of computing in one run of an activity's code or of a guard. Waiting for a request does not count.
pub const SCRIPT_SECONDS: u64 = 30;
/// Bytes that one run of a script may hold at once, and that its requests may return in all.
pub const SCRIPT_MEMORY: usize = 256 << 20;
/// Requests, files and commands in one run of an activity's code.
pub const SCRIPT_REQUESTS: usize = 1000;
/// Calls within calls in a script.
pub const SCRIPT_CALLS: usize = 32;
/// Bytes of text in one value of a script.
pub const SCRIPT_TEXT: usize = 8 << 20;
/// Items of lists, and entries of maps, in one value of a script.
pub const SCRIPT_ITEMS: usize = 100_000;
/// Levels of lists and maps in a case's data.
pub const DATA_DEPTH: usize = 64;
/// An arc's weight in a workflow that agents run, where each token is a message.
pub const AGENT_WEIGHT: u32 = 1000;
/// Tasks in one case that agents run.
pub const CASE_STEPS: usize = 1_000_000;
/// Steps of all the cases in one schedule.
pub const SCHEDULED: usize = 5_000_000;
/// The same for the planner.
pub const PLANNED: usize = 5000;
/// The distance of a position from the origin, along either axis.
pub const COORDINATE: i32 = 100_000_000;
/// A search's memory in the page, in megabytes, unless the user sets another.
pub const PAGE_MEGABYTES: u32 = 1024;
/// A search's memory in the command, in megabytes, unless the user sets another.
pub const COMMAND_MEGABYTES: u32 = 4096;
