//! Answers each request, for the page's worker and the command alike.
//!
//! ```
//! use netloom_protocol::{Question, Report, Request, Verdict};
//!
//! let document = netloom_engine::read(b"Decide xor-split: start -> a b; Close: a b -> end", "Loan")?;
//! let report = netloom_engine::answer(document, &Request { question: Question::Check, workflow: 0, megabytes: 64 })?;
//! assert!(matches!(report, Report::Check(check) if check.verdict == Verdict::Unsound));
//! # Ok::<(), netloom_model::Problem>(())
//! ```

mod describe;
mod export;
mod repairs;
mod shape;
mod sheets;
mod verdict;
mod witness;
mod work;

use describe::Subject;
pub use export::trace;
use netloom_analysis::StateCount;
use netloom_analysis::soundness::{Plan, SoundnessCheck};
pub use netloom_formats::{check_size, link::is_link, open, read};
use netloom_model::{Document, Flat, Problem};

use netloom_protocol::{Question, Report, Request, States};
pub use sheets::labels::Labels;
use work::{Work, done, searching};

/// A request under way.
pub struct Job {
    subject: Subject,
    work: Work<Report>,
}

impl Job {
    /// Does whatever takes no search, and prepares the search.
    pub fn start(document: Document, request: &Request) -> Result<Self, Problem> {
        let Request { question, workflow, megabytes } = request;
        let lowers = !matches!(
            question,
            Question::Show | Question::Tidy(_) | Question::Export { .. } | Question::Link { .. }
        );
        let flat = if lowers { document.lower(*workflow)? } else { Flat::default() };
        let subject = Subject::new(document, flat, *megabytes);
        let (document, net, budget) = (&subject.document, &subject.flat.net, subject.budget());
        let work = match question {
            Question::Show => done(Report::Text(export::show(document)?)),
            Question::Tidy(ids) => done(Report::Text(export::tidy(document, *workflow, ids)?)),
            &Question::Export { format, include_private } => {
                done(Report::Text(export::export(document, *workflow, format, include_private)?))
            }
            Question::Link { base, include_private } => {
                done(Report::Text(export::link(document, *workflow, base, *include_private)))
            }
            Question::Info => done(Report::Info(subject.info())),
            Question::Check => match subject.ends_to_check() {
                Ok(ends) => {
                    searching(SoundnessCheck::new(net.clone(), ends, budget, Plan::Best), |subject, found| {
                        Report::Check(Box::new(subject.verdict(&found)))
                    })
                }
                Err(check) => done(Report::Check(check)),
            },
            Question::Repairs => repairs::search(&subject).map(|_, repairs| Ok(Report::Repairs(repairs))),
            Question::Analyse(analysis) => sheets::start(&subject, analysis)?,
            Question::States if !document.lost_behaviour(&subject.flat).is_empty() => {
                let explanation =
                    "The file's behaviour could not be kept, so a count would not be the original's.".into();
                done(Report::States(States {
                    explanation,
                    warnings: document.list_warnings(&subject.flat),
                    ..States::default()
                }))
            }
            Question::States => {
                searching(StateCount::new(net.clone(), &subject.flat.marking, budget), |subject, count| {
                    Report::States(subject.states(count))
                })
            }
        };
        Ok(Self { subject, work })
    }

    /// Does about `work` steps, of some ten nanoseconds each, and gives the result once there is one.
    pub fn advance(&mut self, work: u64) -> Option<Result<Report, Problem>> {
        self.work.advance(&self.subject, work)
    }

    /// The markings found so far.
    pub fn progress(&self) -> u64 {
        self.work.found
    }
}

/// Answers a request in one go.
pub fn answer(document: Document, request: &Request) -> Result<Report, Problem> {
    let mut job = Job::start(document, request)?;
    loop {
        if let Some(result) = job.advance(u64::MAX) {
            return result;
        }
    }
}
