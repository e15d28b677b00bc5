//! Reads the text notation.

use rustc_hash::FxHashMap;

use super::{KEYWORDS, OMISSION_HEADS, PLACES, SIGNS, TOKENS};
use crate::{Amount, Arc, ArcKind, Document, Omission, Place, Problem, Task, UniqueIds, Workflow, limits};

const EXAMPLE: &str = "Write each task like Record: start -> a b";

struct Cursor<'t> {
    text: &'t str,
    rest: &'t str,
}

impl Cursor<'_> {
    fn problem(&self, cause: impl Into<String>, hint: &str) -> Problem {
        Problem::new(cause, format!("{}.", hint.trim_end_matches('.')))
            .after_text(&self.text[..self.text.len() - self.rest.len()])
    }

    fn skip_spaces(&mut self) {
        self.rest = self
            .rest
            .trim_start_matches(|letter: char| letter.is_whitespace() && !matches!(letter, '\n' | '\r'));
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find(['\n', '\r']).unwrap_or(self.rest.len())..];
        }
    }

    fn take(&mut self, signs: &[&str]) -> bool {
        self.skip_spaces();
        signs.iter().find_map(|sign| self.rest.strip_prefix(sign)).map(|rest| self.rest = rest).is_some()
    }

    /// A word, and whether it was in quotes. There a backslash keeps the character after it.
    fn word(&mut self) -> Result<Option<(String, bool)>, Problem> {
        if self.take(&["\"", "“"]) {
            let (mut word, mut letters) = (String::new(), self.rest.chars());
            loop {
                match letters.next() {
                    Some('"' | '”') => break,
                    Some('\\') => word.extend(letters.next()),
                    Some('\n') | None => {
                        return Err(
                            self.problem("These quotes are never closed.", "Add a \" after the name.")
                        );
                    }
                    Some(letter) => word.push(letter),
                }
            }
            self.rest = letters.as_str();
            return Ok(Some((word, true)));
        }
        let end = self
            .rest
            .find(|letter: char| letter.is_whitespace() || SIGNS.contains(letter))
            .unwrap_or(self.rest.len());
        let word = if self.rest[end..].starts_with('>') {
            self.rest[..end].trim_end_matches(['-', '–', '—'])
        } else {
            &self.rest[..end]
        };
        self.rest = &self.rest[word.len()..];
        Ok((!word.is_empty()).then(|| (word.into(), false)))
    }

    fn name(&mut self) -> Result<String, Problem> {
        self.word()?
            .map(|word| word.0)
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.problem("A name is missing here.", EXAMPLE))
    }

    fn task(&mut self) -> Result<Task, Problem> {
        let mut task = Task::default();
        while !self.take(&[":"]) {
            if self.take(&["="]) {
                task.subprocess = Some(self.name()?);
            } else if self.take(&["@"]) {
                task.role = Some(self.name()?);
            } else if self.take(&["["]) {
                let (interval, rest) = self
                    .rest
                    .split_once(']')
                    .ok_or_else(|| self.problem("This [ is never closed.", "Write a duration like [5-15]"))?;
                task.duration = Amount::parse_interval(interval)
                    .map_err(|problem| self.problem("This is not a duration.", &problem.hint))?;
                self.rest = rest;
            } else {
                let (word, is_quoted) = self.word()?.ok_or_else(|| {
                    self.problem(
                        "A colon must follow the task's name.",
                        &format!("{EXAMPLE}, and a name with signs in \"quotes\""),
                    )
                })?;
                match KEYWORDS.iter().find(|keyword| !is_quoted && word.eq_ignore_ascii_case(keyword.0)) {
                    Some(keyword) => keyword.2(&mut task),
                    None => task.name.extend([if task.name.is_empty() { "" } else { " " }, &word]),
                }
            }
        }
        Ok(task)
    }

    fn places(&mut self) -> Result<Vec<(String, ArcKind, u32)>, Problem> {
        let mut places = Vec::new();
        loop {
            self.take(&[","]);
            let marked = [("?", ArcKind::Read), ("!", ArcKind::Inhibitor)]
                .into_iter()
                .find(|mark| self.take(&[mark.0]));
            let Some(name) =
                (if marked.is_some() { Some(self.name()?) } else { self.word()?.map(|word| word.0) })
            else {
                return Ok(places);
            };
            let weight = if self.take(&["*"]) { self.name()?.parse().unwrap_or(0) } else { 1 };
            if weight == 0 || name.is_empty() {
                return Err(self.problem(
                    "A place needs a name, and a count from 1 to 4,294,967,295.",
                    "Write it like stock*2",
                ));
            }
            places.push((name, marked.map_or(ArcKind::Normal, |mark| mark.1), weight));
        }
    }
}

#[derive(Default)]
struct Draft {
    workflow: Workflow,
    ids: UniqueIds,
    places: FxHashMap<String, usize>,
}

impl Draft {
    fn place(&mut self, name: String) -> &mut Place {
        let index = *self.places.entry(name).or_insert_with_key(|name| {
            self.workflow.places.push(Place {
                id: self.ids.claim(name),
                name: name.clone(),
                ..Place::default()
            });
            self.workflow.places.len() - 1
        });
        &mut self.workflow.places[index]
    }

    fn line(&mut self, cursor: &mut Cursor, omissions: &mut Vec<Omission>) -> Result<(), Problem> {
        let (mut task, inputs) = (cursor.task()?, cursor.places()?);
        let too_many =
            |cursor: &Cursor| cursor.problem("That makes more than 4,294,967,295, the limit.", "Use fewer");
        if !cursor.take(&["-->", "->", "–>", "—>", "=>", ">", "→"]) {
            let is_head = |head: &str| task.name.eq_ignore_ascii_case(head);
            if let Some(&(_, affects)) = OMISSION_HEADS.iter().find(|(head, _)| is_head(head)) {
                let text = Vec::from_iter(inputs.into_iter().map(|input| input.0)).join(" ");
                omissions.push(Omission { text, affects, workflow: task.subprocess });
                return Ok(());
            } else if is_head(PLACES) {
                inputs.into_iter().for_each(|(name, ..)| _ = self.place(name));
                return Ok(());
            } else if !is_head(TOKENS) {
                return Err(cursor.problem("An arrow must follow the task's inputs.", EXAMPLE));
            }
            for (name, _, count) in inputs {
                let place = self.place(name);
                place.tokens = place.tokens.checked_add(count).ok_or_else(|| too_many(cursor))?;
            }
            return Ok(());
        }
        task.id = self.ids.claim(if task.name.is_empty() { "t" } else { &task.name });
        let mut arcs = FxHashMap::default();
        for (places, is_input) in [(inputs, true), (cursor.places()?, false)] {
            for (name, kind, weight) in places {
                if !is_input && kind != ArcKind::Normal {
                    return Err(cursor.problem(
                        "An output cannot be read or inhibit.",
                        "Put ? and ! only before the arrow",
                    ));
                }
                let place = self.place(name).id.clone();
                let arc = Arc {
                    kind,
                    weight: 0,
                    ..if is_input { Arc::new(&place, &task.id) } else { Arc::new(&task.id, &place) }
                };
                let all = &mut self.workflow.arcs;
                let index =
                    *arcs.entry((place, is_input, kind)).or_insert_with(|| (all.len(), all.push(arc)).0);
                all[index].weight = all[index].weight.checked_add(weight).ok_or_else(|| too_many(cursor))?;
            }
        }
        self.workflow.tasks.push(task);
        Ok(())
    }
}

fn workflows(text: &str, omissions: &mut Vec<Omission>) -> Result<Vec<Workflow>, Problem> {
    let (mut cursor, mut done, mut draft, mut nodes) =
        (Cursor { text, rest: text }, Vec::new(), Draft::default(), 0);
    draft.workflow.id = "main".into();
    loop {
        while cursor.take(&["\n", "\r", ";"]) {}
        if cursor.rest.is_empty() {
            done.push(draft.workflow);
            return Ok(done);
        } else if cursor.take(&["="]) {
            nodes += 1 + draft.workflow.node_count();
            done.extend(
                Some(std::mem::take(&mut draft).workflow)
                    .filter(|before| !done.is_empty() || before.node_count() > 0),
            );
            draft.workflow.id = cursor.name()?;
        } else {
            draft.line(&mut cursor, omissions)?;
        }
        if nodes + draft.workflow.node_count() > limits::NODES {
            return Err(cursor.problem(
                format!("The net has more than {} nodes, the limit.", limits::NODES),
                "Split it into smaller ones",
            ));
        }
        if !cursor.take(&["\n", "\r", ";"]) && !cursor.rest.is_empty() {
            return Err(
                cursor.problem("The line should end here.", "Put a name with signs in it in \"quotes\"")
            );
        }
    }
}

impl Document {
    /// Reads the text notation. A workflow net without tokens gets one in its source.
    pub fn from_notation(text: &str, name: &str) -> Result<Self, Problem> {
        let mut document = Self::new(name, Workflow::default());
        document.workflows = workflows(text, &mut document.omissions)?;
        document.list_used_roles();
        document.validate()?;
        let main = &mut document.workflows[0];
        if let Ok(ends) = crate::Wiring::new(main)?.ends(main)
            && main.places.iter().all(|place| place.tokens == 0)
        {
            main.places[ends.source.index()].tokens = 1;
        }
        Ok(document)
    }
}

impl Workflow {
    /// One workflow in the text notation, just as it is written.
    ///
    /// # Panics
    /// If the text is malformed. This is for text in programs, not for users' input.
    pub fn sketch(id: &str, text: &str) -> Self {
        Self { id: id.into(), ..workflows(text, &mut Vec::new()).expect("the text is well formed").remove(0) }
    }
}
