//! A user's code as one Rhai function, which can stand beside others in a script and cannot reach out of itself.

use rhai::{ASTNode, Expr, ParseError};

use crate::sandbox::parser;
use crate::{Mishap, sentence};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<String>,
    /// The whole definition. The user's first line is its second.
    pub source: String,
}

/// Whether a guard is the word that holds when no other does.
pub fn is_else(guard: &str) -> bool {
    guard.trim().eq_ignore_ascii_case("else")
}

fn unparsed(error: ParseError) -> Mishap {
    Mishap { line: error.1.line(), ..Mishap::new(sentence(error.0)) }
}

impl Function {
    /// An activity's code, which is given `input`, `parameter` and `data`, and ends in a map of its outputs.
    pub fn activity(number: usize, code: &str) -> Result<Self, Mishap> {
        let ast = parser(code.len()).compile(code).map_err(unparsed).map_err(|mut mishap| {
            let line = code.lines().nth(mishap.line.unwrap_or(1) - 1).unwrap_or_default().trim();
            if line.starts_with('{') && line.contains(':') {
                mishap.cause += " A map begins with #{.";
            }
            mishap
        })?;
        if let Some(own) = ast.iter_functions().find(|function| !function.name.starts_with("anon$")) {
            let line = code.lines().position(|line| line.contains("fn ") && line.contains(own.name));
            let cause =
                format!("An activity cannot define a function. Write a closure: let {} = |x| …;", own.name);
            return Err(Mishap { line: line.map(|index| index + 1), ..Mishap::new(cause) });
        }
        Self::wrap(
            format!("activity_{number}"),
            ["input", "parameter", "data"].map(String::from).into(),
            code,
        )
    }

    /// A guard, whose parameters are the fields that it names.
    pub fn guard(number: usize, expression: &str) -> Result<Self, Mishap> {
        let ast = parser(expression.len()).compile_expression(expression).map_err(|error| {
            let compares = expression.replace("==", "").replace("!=", "").replace("<=", "").replace(">=", "");
            let hint = if compares.contains('=') { " To compare, write ==." } else { "" };
            Mishap::new(sentence(error.0) + hint)
        })?;
        let mut fields: Vec<String> = Vec::new();
        ast.walk(&mut |path| {
            if let Some(ASTNode::Expr(Expr::Variable(variable, ..))) = path.last()
                && !fields.iter().any(|field| *field == *variable.1)
            {
                fields.push(variable.1.to_string());
            }
            true
        });
        Self::wrap(format!("guard_{number}"), fields, expression)
    }

    fn wrap(name: String, parameters: Vec<String>, code: &str) -> Result<Self, Mishap> {
        // Indenting would change a string that spans lines.
        let spans =
            code.contains('`') || code.contains("#\"") || code.lines().any(|line| line.ends_with('\\'));
        let indent = if spans { "" } else { "    " };
        let body: String = code.trim_end().lines().map(|line| format!("{indent}{line}\n")).collect();
        let source = format!("fn {name}({}) {{\n{body}}}\n", parameters.join(", "));
        // Code may parse alone and yet swallow what follows it, as a comment that is never closed does.
        parser(source.len()).compile(&source).map_err(|error| Mishap {
            line: error.1.line().map(|line| line.saturating_sub(1).clamp(1, code.lines().count().max(1))),
            ..unparsed(error)
        })?;
        Ok(Self { name, parameters, source })
    }
}
