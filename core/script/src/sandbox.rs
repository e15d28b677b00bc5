//! Compiling scripts, and calling their functions within the limits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_model::{count, grouped, limits, list};
use rhai::packages::{Package, StandardPackage};
use rhai::{
    AST, Array, Dynamic, Engine, EvalAltResult, ImmutableString, Module, OptimizationLevel, Position, Scope,
    ScriptFuncPayload,
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::budget::Budget;
use crate::library::register_overrides;
use crate::{Denial, Mishap, NoPowers, Powers, Remedy, Request, sentence};

/// Levels of brackets and blocks in code.
const NESTING: usize = 48;

thread_local! {
    /// Building it takes milliseconds.
    static STANDARD: StandardPackage = StandardPackage::new();
}

/// An engine with no functions. No literal in a source can hold more items than that has bytes.
pub(crate) fn parser(source_bytes: usize) -> Engine {
    let mut engine = Engine::new_raw();
    let items = limits::SCRIPT_ITEMS.max(source_bytes);
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_operations(limits::SCRIPT_OPERATIONS)
        .set_max_call_levels(limits::SCRIPT_CALLS)
        .set_max_expr_depths(NESTING, NESTING)
        .set_max_string_size(limits::SCRIPT_TEXT.max(source_bytes))
        .set_max_array_size(items)
        .set_max_map_size(items)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval");
    engine
}

/// The engine for guards. Rhai answers "false" when unlike things are compared, which would pick a branch in silence.
fn strict() -> Engine {
    fn forbid<A: Clone + 'static, B: Clone + 'static>(
        engine: &mut Engine,
        operators: &[&str],
        kinds: [&'static str; 2],
    ) {
        let refuse =
            move || -> Outcome<bool> { Err(format!("It compares {} with {}", kinds[0], kinds[1]).into()) };
        for &operator in operators {
            engine
                .register_fn(operator, move |_: A, _: B| refuse())
                .register_fn(operator, move |_: B, _: A| refuse());
        }
    }
    let (mut engine, all) = (standard(), ["<", "<=", ">", ">=", "==", "!="]);
    engine.set_fast_operators(false);
    forbid::<ImmutableString, i64>(&mut engine, &all, ["text", "a number"]);
    forbid::<ImmutableString, f64>(&mut engine, &all, ["text", "a number"]);
    forbid::<ImmutableString, bool>(&mut engine, &all, ["text", "true or false"]);
    forbid::<bool, i64>(&mut engine, &all, ["true or false", "a number"]);
    forbid::<bool, f64>(&mut engine, &all, ["true or false", "a number"]);
    forbid::<(), i64>(&mut engine, &all[..4], ["null", "a number"]);
    forbid::<(), f64>(&mut engine, &all[..4], ["null", "a number"]);
    forbid::<(), ImmutableString>(&mut engine, &all[..4], ["null", "text"]);
    engine
}

/// An engine with the standard functions.
fn standard() -> Engine {
    let mut engine = parser(0);
    STANDARD.with(|package| _ = package.register_into_engine(&mut engine));
    register_overrides(&mut engine);
    engine
}

/// A function's body as a script of its own. Through a call, Rhai would forget where a limit was passed.
struct Body {
    parameters: Vec<ImmutableString>,
    ast: AST,
    /// The line on which it opens.
    line: usize,
}

/// A compiled script. Only its functions are ever run.
pub struct Program {
    bodies: BTreeMap<String, Body>,
    bytes: usize,
}

impl Program {
    pub fn compile(source: &str) -> Result<Self, Mishap> {
        let ast = (parser(source.len()).compile(source))
            .map_err(|error| Mishap { line: error.1.line(), ..Mishap::new(sentence(error.0)) })?;
        let bodies = ast.iter_fn_def().map(|function| {
            let ScriptFuncPayload::Statements(block) = &function.body;
            let library: &Rc<Module> = ast.as_ref();
            let (ast, line) =
                (AST::new(block.iter().cloned(), library.clone()), block.position().line().unwrap_or(0));
            (function.name.to_string(), Body { parameters: function.params.to_vec(), ast, line })
        });
        Ok(Self { bodies: bodies.collect(), bytes: source.len() })
    }

    fn run(&self, engine: &Engine, function: &str, arguments: Vec<Dynamic>) -> Outcome<Dynamic> {
        let body = self.bodies.get(function).filter(|body| body.parameters.len() == arguments.len());
        let body = body.ok_or_else(|| {
            format!("The script has no function {function} of {}", count(arguments.len() as u64, "parameter"))
        })?;
        let mut scope = body.parameters.iter().map(ImmutableString::as_str).zip(arguments).collect::<Scope>();
        engine.eval_ast_with_scope(&mut scope, &body.ast)
    }

    fn call(&self, engine: &Engine, function: &str, arguments: &[&Value]) -> Result<Value, Mishap> {
        let call = || -> Outcome<Value> {
            let arguments = arguments.iter().map(rhai::serde::to_dynamic).collect::<Outcome<Vec<_>>>()?;
            plain(&self.run(engine, function, arguments)?, limits::DATA_DEPTH)
        };
        call().map_err(|error| explained(*error, self.bodies.get(function).map_or(0, |body| body.line)))
    }

    /// What a function without parameters declares. It can call nothing but the script's own functions.
    pub fn declaration<T: DeserializeOwned>(&self, function: &str) -> Result<T, Mishap> {
        let mut engine = parser(self.bytes);
        Rc::new(Budget::for_literals(self.bytes)).attach(&mut engine, Rc::new(NoPowers));
        self.run(&engine, function, Vec::new())
            .and_then(|declared| rhai::serde::from_dynamic(&declared))
            .map_err(|error| explained(*error, 0))
    }
}

/// The call that is under way.
#[derive(Default)]
struct Errand {
    key: String,
    requests: usize,
    received_bytes: usize,
}

impl Errand {
    fn perform(&mut self, powers: &dyn Powers, request: Request) -> Result<String, Denial> {
        if self.requests == limits::SCRIPT_REQUESTS || self.received_bytes > limits::SCRIPT_MEMORY {
            let request_limit = count(limits::SCRIPT_REQUESTS as u64, "request");
            let megabytes = limits::SCRIPT_MEMORY >> 20;
            return Err(Denial::not_allowed(format!(
                "It passed the limit of {request_limit}, or {megabytes} MB of answers."
            )));
        }
        self.requests += 1;
        powers
            .perform(&self.key, self.requests - 1, request)
            .inspect(|answer| self.received_bytes += answer.len())
    }
}

pub struct Sandbox {
    engine: Engine,
    strict: Engine,
    errand: Rc<RefCell<Errand>>,
    budget: Rc<Budget>,
    powers: Rc<dyn Powers>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new(Rc::new(NoPowers))
    }
}

pub(crate) type Outcome<T> = Result<T, Box<EvalAltResult>>;

impl Sandbox {
    pub fn new(powers: Rc<dyn Powers>) -> Self {
        let (mut engine, errand) = (standard(), Rc::new(RefCell::new(Errand::default())));
        let current = errand.clone();
        engine.register_fn("key", move || current.borrow().key.clone());
        let budget = Rc::new(Budget::default());
        let ask = {
            let errand = errand.clone();
            let powers = powers.clone();
            let budget = budget.clone();
            Rc::new(move |request| -> Outcome<String> {
                budget.exclude_time(|| errand.borrow_mut().perform(&*powers, request)).map_err(|denial| {
                    match denial {
                        Denial::Failed(cause) => cause.into(),
                        Denial::Stopped(why) => {
                            EvalAltResult::ErrorTerminated(Dynamic::from(why), Position::NONE).into()
                        }
                    }
                })
            })
        };
        let [get, post, read, write, run, pipe] = std::array::from_fn(|_| ask.clone());
        let command = |program, arguments: Array, input| Request::Command {
            program,
            arguments: arguments.iter().map(ToString::to_string).collect(),
            input,
        };
        engine
            .register_fn("http_get", move |url: String| get(Request::Http { url, body: None }))
            .register_fn("http_post", move |url: String, body: String| {
                post(Request::Http { url, body: Some(body) })
            })
            .register_fn("read_file", move |path: String| read(Request::Read { path }))
            .register_fn("write_file", move |path: String, text: String| write(Request::Write { path, text }))
            .register_fn("command", move |program, arguments| run(command(program, arguments, String::new())))
            .register_fn("command", move |program, arguments, input| {
                pipe(command(program, arguments, input))
            });
        let mut strict = strict();
        budget.attach(&mut engine, powers.clone());
        budget.attach(&mut strict, powers.clone());
        Self { engine, strict, errand, budget, powers }
    }

    /// Calls a guard, which can reach nothing outside.
    pub fn judge(&self, program: &Program, function: &str, arguments: &[&Value]) -> Result<Value, Mishap> {
        self.budget.begin_call();
        program.call(&self.strict, function, arguments)
    }

    /// Calls a function. `key` is the same if this very call is ever made again.
    pub fn call(
        &self,
        program: &Program,
        function: &str,
        arguments: &[&Value],
        key: &str,
    ) -> Result<Value, Mishap> {
        *self.errand.borrow_mut() = Errand { key: key.into(), ..Errand::default() };
        self.budget.begin_call();
        let result = program.call(&self.engine, function, arguments);
        if !result.as_ref().is_err_and(|mishap| mishap.remedy == Remedy::Patience) {
            self.powers.forget(key);
        }
        result
    }
}

/// A script's value as data. Serde's own way would neither stop at a depth nor refuse infinity.
pub(crate) fn plain(value: &Dynamic, depth: usize) -> Outcome<Value> {
    let Some(depth) = depth.checked_sub(1) else {
        return Err(format!("The result is nested more than {} deep, the limit", limits::DATA_DEPTH).into());
    };
    if let Ok(items) = value.as_array_ref() {
        items.iter().map(|item| plain(item, depth)).collect()
    } else if let Ok(entries) = value.as_map_ref() {
        entries.iter().map(|(key, item)| Ok((key.to_string(), plain(item, depth)?))).collect()
    } else if value.as_float().is_ok_and(|number| !number.is_finite()) {
        Err(format!("The result holds {value}, which is no number that data can hold").into())
    } else if value.is_fnptr() {
        Err("The result holds a function, which data cannot".into())
    } else {
        rhai::serde::from_dynamic(&value.flatten_clone())
    }
}

/// A type, as Rhai names it.
fn in_words(kind: &str) -> &str {
    match kind {
        "" => "nothing",
        "()" => "null",
        "bool" => "true or false",
        "i64" => "a whole number",
        "f64" => "a decimal number",
        "array" => "a list",
        "map" => "a map",
        _ if kind == "string" || kind.contains("String") => "text",
        _ => kind,
    }
}

/// The innermost cause, at its line counted from the one after `declared`.
fn explained(mut error: EvalAltResult, declared: usize) -> Mishap {
    let mut line = error.position().line();
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
        error = *inner;
        line = error.position().line().or(line);
    }
    let line = line.and_then(|line| line.checked_sub(declared)).filter(|&line| line > 0);
    error.clear_position();
    let cause = match error {
        EvalAltResult::ErrorTerminated(why, _) => {
            return Mishap { line, ..why.try_cast().unwrap_or_default() };
        }
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("It took more than {}, the limit.", count(limits::SCRIPT_OPERATIONS, "operation"))
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("Its calls go more than {} deep, the limit.", limits::SCRIPT_CALLS)
        }
        EvalAltResult::ErrorDataTooLarge(..) => format!(
            "A value grew past the limit of {} items or {} MB of text.",
            grouped(limits::SCRIPT_ITEMS.to_string()),
            limits::SCRIPT_TEXT >> 20
        ),
        EvalAltResult::ErrorRuntime(thrown, _) if !thrown.is_unit() => sentence(thrown),
        EvalAltResult::ErrorPropertyNotFound(name, _) => {
            format!(
                "It reads “{name}”, which is not there. Check its spelling, and that it is listed as an input or a parameter."
            )
        }
        EvalAltResult::ErrorMismatchDataType(wanted, given, _) => {
            format!("It needs {}, and was given {}.", in_words(&wanted), in_words(&given))
        }
        EvalAltResult::ErrorFunctionNotFound(ref call, _)
            if let Some((name, kinds)) = call.split_once(" (") =>
        {
            format!(
                "There is no “{name}” that takes {}.",
                list(kinds.trim_end_matches(')').split(", ").map(|kind| in_words(kind).to_owned()))
            )
        }
        other => sentence(other),
    };
    Mishap { line, ..Mishap::new(cause) }
}
