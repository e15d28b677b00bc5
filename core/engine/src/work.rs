//! Searches of any kind behind one type, each with what to make of its outcome.

use netloom_analysis::Search;
use netloom_model::Problem;

use crate::describe::Subject;

/// Takes the work to do, and may update the markings found.
type Slice<T> = dyn FnMut(&Subject, u64, &mut u64) -> Option<Result<T, Problem>>;

pub struct Work<T> {
    slice: Box<Slice<T>>,
    pub found: u64,
}

pub fn done<T: 'static>(result: T) -> Work<T> {
    let mut result = Some(result);
    Work::new(move |_, _, _| result.take().map(Ok))
}

pub fn searching<S: Search + 'static, T: 'static>(
    mut search: S,
    tell: impl Fn(&Subject, S::Outcome) -> T + 'static,
) -> Work<T> {
    Work::new(move |subject, work, found| {
        *found = search.found();
        search.advance(work).map(|outcome| Ok(tell(subject, outcome)))
    })
}

impl<T: 'static> Work<T> {
    pub fn new(slice: impl FnMut(&Subject, u64, &mut u64) -> Option<Result<T, Problem>> + 'static) -> Self {
        Self { slice: Box::new(slice), found: 0 }
    }

    pub fn advance(&mut self, subject: &Subject, work: u64) -> Option<Result<T, Problem>> {
        (self.slice)(subject, work, &mut self.found)
    }

    pub fn map<U: 'static>(
        mut self,
        change: impl Fn(&Subject, T) -> Result<U, Problem> + 'static,
    ) -> Work<U> {
        Work::new(move |subject, work, found| {
            Some((self.slice)(subject, work, found)?.and_then(|result| change(subject, result)))
        })
    }

    /// Goes on with other work once this is done.
    pub fn then<U: 'static>(mut self, next: impl Fn(&Subject, T) -> Work<U> + 'static) -> Work<U> {
        let mut second: Option<Work<U>> = None;
        Work::new(move |subject, work, found| match &mut second {
            Some(second) => (second.slice)(subject, work, found),
            None => (self.slice)(subject, work, found)?
                .map(|result| second = Some(next(subject, result)))
                .err()
                .map(Err),
        })
    }
}
