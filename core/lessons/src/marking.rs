//! Marks what a class has handed in, against the lecturer's copy.

use netloom_formats::{archive, link, table};
use netloom_model::{Document, Edition, Problem, UniqueIds};
use netloom_protocol::Witness;

use crate::answers::match_answers;
use crate::{Feedback, Standing, judge, overall};

/// A larger net is no answer to an exercise, and would hold up the rest.
const MOST_NODES: usize = 2000;

pub struct Submission {
    /// A path, with the line where it is one of a list.
    pub source: String,
    /// The name that a list gives beside the link.
    pub listed_as: String,
    pub content: Result<Vec<u8>, Problem>,
}

pub struct Marked {
    pub source: String,
    listed_as: String,
    pub document: Result<Document, Problem>,
    pub feedback: Vec<Feedback>,
}

/// What one file holds: an archive's files, a list's links, or else itself. Hidden files hold nothing.
pub fn unpack(source: &str, content: Result<Vec<u8>, Problem>) -> Vec<Submission> {
    match content
        .as_ref()
        .ok()
        .filter(|bytes| archive::is_zip(bytes))
        .map(|bytes| archive::unzip(bytes, |_| true))
    {
        Some(Ok(files)) => files
            .into_iter()
            .flat_map(|(path, content)| split(&format!("{source}/{path}"), content))
            .collect(),
        Some(Err(problem)) => split(source, Err(problem)),
        None => split(source, content),
    }
}

fn split(source: &str, content: Result<Vec<u8>, Problem>) -> Vec<Submission> {
    let name = source.rsplit(['/', '\\']).next().unwrap_or_default();
    if name.starts_with('.') || name == "Thumbs.db" {
        return Vec::new();
    }
    // Links are ASCII, so a list may be in any encoding that a spreadsheet saves.
    let text = content
        .as_ref()
        .map(|bytes| netloom_formats::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)))
        .unwrap_or_default();
    let is_document =
        || text.trim_start().starts_with(['{', '<']) && netloom_formats::read(text.as_bytes(), "").is_ok();
    if !text.lines().any(link::is_link) || is_document() {
        return vec![Submission { source: source.into(), listed_as: String::new(), content }];
    }
    let mut found = list(source, &text);
    if let [only] = &mut found[..] {
        only.source = source.into();
    }
    found
}

/// A link to a line, after any name. In a table, a row without a link is a student who handed in none.
fn list(source: &str, text: &str) -> Vec<Submission> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let is_table = text.lines().any(|line| {
        link::is_link(line)
            && line
                .split("#v")
                .next()
                .is_some_and(|before| before.contains(SEPARATORS) && !before.contains('<'))
    });
    let mut found = Vec::<Submission>::new();
    for (line, number) in
        text.lines().map(str::trim).zip(1..).filter(|line| !line.0.trim_matches(SEPARATORS).is_empty())
    {
        let before = line.split("#v").next().unwrap_or_default();
        let label = before
            .split_once(SEPARATORS)
            .map_or_else(|| before.rsplit_once(' ').map_or("", |parts| parts.0), |parts| parts.0);
        let name = if label.contains('<') {
            String::new()
        } else {
            format!("{:.80}", label.trim_matches([' ', ':', '"']))
        };
        let row = |content| Submission {
            source: format!("{source}: line {number}"),
            listed_as: name.clone(),
            content,
        };
        let is_data = line
            .trim_end_matches(['>', '.'])
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if link::is_link(line) {
            let mut links: Vec<_> = line
                .split("#v")
                .skip(1)
                .map(|rest| {
                    format!("#v{}", rest.split(['"', '<', ',', ';', '\t']).next().unwrap_or_default())
                })
                .collect();
            // A web page has each link twice.
            links.dedup();
            found.extend(links.into_iter().map(|link| row(Ok(link.into()))));
        } else if let Some(Submission { content: Ok(link), .. }) = found.last_mut().filter(|_| is_data) {
            // Mail has broken the link over several lines.
            link.extend(line.bytes());
        } else if is_table && !(found.is_empty() && line.to_lowercase().contains("link")) {
            found.push(row(Err(Problem::new("This line holds no link.", "Ask for it again."))));
        }
    }
    found
}

/// Refuses a document that cannot serve as the lecturer's copy.
pub fn require_key(document: &Document) -> Result<(), Problem> {
    match &document.exercise {
        Some(exercise) if exercise.edition == Edition::Sealed => {
            Err(Problem::new("This copy of the exercise leaves out the answers.", "Mark with your own copy."))
        }
        Some(exercise) if !exercise.goals.is_empty() => Ok(()),
        _ => Err(Problem::new(
            "This is no exercise with goals.",
            "Make one in the studio, under File, and save it.",
        )),
    }
}

pub fn mark(exercise: &Document, Submission { source, listed_as, content }: Submission) -> Marked {
    let document = content.and_then(|bytes| netloom_formats::read(&bytes, "")).and_then(|document| {
        let flat = document.lower(0)?;
        if flat.places.len() + flat.transitions.len() > MOST_NODES {
            return Err(Problem::new(
                format!("The net has more than {MOST_NODES} nodes, the limit for marking."),
                "Check it by hand.",
            ));
        }
        Ok(document)
    });
    Marked {
        source,
        listed_as,
        feedback: document.iter().flat_map(|attempt| judge(exercise, attempt)).collect(),
        document,
    }
}

impl Marked {
    /// As a list names them, or else as they do themselves.
    pub fn student(&self) -> &str {
        if !self.listed_as.is_empty() {
            return &self.listed_as;
        }
        self.document
            .iter()
            .flat_map(|document| &document.exercise)
            .next()
            .map_or("", |exercise| &exercise.student)
    }

    /// `None` if it cannot be read.
    pub fn standing(&self) -> Option<Standing> {
        self.document.is_ok().then(|| overall(&self.feedback))
    }

    pub fn result(&self) -> &'static str {
        match self.standing() {
            None => "unreadable",
            Some(Standing::Met) => "passed",
            Some(Standing::Missed) => "failed",
            _ => "undecided",
        }
    }

    /// The submission with the lecturer's goals, so that the feedback in it is that of its mark.
    pub fn for_review(&self, key: &Document) -> Option<Document> {
        let (mut copy, mut goals) = (
            self.document.clone().ok()?,
            crate::hand_out(key, netloom_model::Edition::SelfMarking).exercise.unwrap_or_default(),
        );
        let attempt = copy.exercise.take();
        goals.answers =
            match_answers(&goals, attempt.as_ref()).iter().map(|answer| answer.text().into()).collect();
        goals.student = attempt.map(|own| own.student).unwrap_or_default();
        goals.hidden.clear();
        Some(Document { exercise: Some(goals), ..copy })
    }

    pub fn met(&self) -> usize {
        self.feedback.iter().filter(|own| own.standing == Standing::Met).count()
    }

    pub fn comment(&self) -> String {
        let texts = self
            .feedback
            .iter()
            .map(|own| own.text.clone())
            .chain(self.document.as_ref().err().map(Problem::to_string));
        Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" ")
    }

    pub fn run(&self) -> Option<&Witness> {
        self.feedback.iter().find_map(|own| own.run.as_ref())
    }

    pub fn picture(&self) -> Option<String> {
        let scene = crate::picture(self.document.as_ref().ok()?, self.run()).ok()?;
        Some(netloom_diagram::svg::file(&scene, &self.source, netloom_diagram::Theme::Light))
    }
}

/// For each, the name of its picture's file: no two alike, and none that leaves its folder.
pub fn picture_names(marked: &[Marked]) -> Vec<String> {
    let mut names = UniqueIds::default();
    let name = |own: &Marked| {
        let safe: Vec<_> = own
            .source
            .to_lowercase()
            .chars()
            .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
            .collect();
        format!(
            "{}.svg",
            names.claim(&format!(
                "net-{}",
                String::from_iter(&safe[safe.len().saturating_sub(50)..]).trim_matches('-')
            ))
        )
    };
    marked.iter().map(name).collect()
}

pub fn csv(marked: &[Marked]) -> String {
    let row = |(own, picture): (&Marked, String)| {
        let run = own.run().map(|run| run.steps.join(" → ")).unwrap_or_default();
        let picture = if own.document.is_ok() { picture } else { String::new() };
        vec![
            own.source.clone(),
            own.student().into(),
            own.result().into(),
            own.met().to_string(),
            own.comment(),
            run,
            picture,
        ]
    };
    let header = ["submission", "student", "result", "goals met", "feedback", "failing run", "picture"]
        .map(String::from)
        .into();
    table::write(&Vec::from_iter(
        [header].into_iter().chain(marked.iter().zip(picture_names(marked)).map(row)),
    ))
}
